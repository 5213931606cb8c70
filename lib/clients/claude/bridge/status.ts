import type { Context } from '../../../platform/context.ts';
import { readLines } from '../../../platform/json-lines.ts';
import { conversationPath } from '../../../platform/paths.ts';
import { count, plainLine } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import type { UsageEvent } from '../../../store/state/usage.ts';
import { startOf } from '../hooks/read-start.ts';
import { type Cost, estimateSavings } from '../listing/savings.ts';
import { HIDING_NOTES, savingsLine, unregisteredNote, warningNote } from '../listing/status.ts';
import type { Activity } from '../mod/protocol.ts';

const NO_NOTE =
  'Nothing is unlisted in this conversation: it began before the index was ready, or with Agent Registry switched off. Start Claude Code again to unlist.';

/** What really happened, which the estimate misses where the index was behind or another mod changed the listing. */
function listingNote([before, after]: [number, number]): string {
  if (before === after) return "This conversation's listing of agents was left whole.";
  return `This conversation's listing of agents went from ${count(before, 'character')} to ${after.toLocaleString('en')}.`;
}

/** The text of `/agent-registry-status`: the savings, and this conversation's suggestions and runs. */
export function answerStatus(
  index: RegistryIndex,
  { runs, hasNote, listingChars, session_id: id }: Activity & { session_id: string },
  context: Context,
): { text: string } {
  if (!hasNote) return { text: NO_NOTE };
  const savings = estimateSavings(index, context, { hiding: startOf(context, id)?.hiding ?? 'listing' });
  const byUid = new Map(index.agents('all').map((agent) => [agent.internal.uid, agent]));
  const list = (uids: (string | undefined)[]): string =>
    [
      ...Map.groupBy(
        uids.flatMap((uid) => byUid.get(uid ?? '') ?? []),
        (agent) => agent,
      ),
    ]
      .map(
        ([agent, { length }]) =>
          `${plainLine(agent.id)}${agent.kind === 'skill' ? ' (skill)' : ''}${length > 1 ? ` ×${length}` : ''}`,
      )
      .join(', ') || 'nothing yet';
  const tokens = (...costs: Cost[]): string =>
    count(
      costs.reduce((all, cost) => all + cost.token_estimate, 0),
      'token',
    );
  const suggested = readLines<UsageEvent>(conversationPath(context, id, 'suggested')).map(({ agent }) => agent);
  const lines = [
    savingsLine(savings) ?? 'Nothing is unlisted.',
    `Without it the listings take ${tokens(savings.listing)}, and now ${tokens(savings.still_listed, savings.catalog, savings.skill)} (estimates).`,
    `${HIDING_NOTES[savings.hiding]}.`,
    listingChars ? listingNote(listingChars) : [],
    unregisteredNote(index) ?? [],
    warningNote(index, savings) ?? [],
    `Suggested here: ${list(suggested)}`,
    `Ran here: ${list(runs)}`,
  ];
  return { text: lines.flat().join('\n') };
}
