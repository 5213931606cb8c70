import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import { currentFigures, type ItemFigures, REASONS } from '../../conversation/figures.ts';
import type { Context } from '../../platform/context.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { updateUse } from '../../store/use/update.ts';

/** What the next conversation's listing says of one agent or skill. */
export interface ListingPlace {
  show: ItemFigures['show'] | 'absent';
  reason: ItemFigures['reason'] | null;
  text: string;
}

/** Enough for the latest conversations. `stats` waits for them all. */
const READING_MS = 500;

const NOT_DESCRIBED = {
  named: 'not described: listed by name only, as the budget went to others',
  counted: 'not described: only counted, as there are too many names to list',
  disabled: 'not described: it is disabled',
  absent: `not described: ${host.title} does not list it`,
};

export function standingsIn(index: RegistryIndex, context: Context): (record: IndexedAgent) => ListingPlace {
  const { use } = updateUse(context, { withinMs: READING_MS });
  const items = new Map(currentFigures(index, context, { use }).items.map((item) => [item.record, item]));
  return (record) => {
    const { show = record.excluded ? 'disabled' : 'absent', reason = null } = items.get(record) ?? {};
    return {
      show,
      reason,
      text: show === 'described' ? `described: ${REASONS[reason ?? 'room']}` : NOT_DESCRIBED[show],
    };
  };
}
