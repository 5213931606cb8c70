import { STATUSES, TIER_NAMES, TIERS } from '../../agent/tiers.ts';
import type { Filter } from '../../governance/filter.ts';
import { currentView } from '../../store/index/current.ts';
import type { View } from '../../store/index/registry-index.ts';
import { type Invocation, type Option, textFlag, UsageError } from './command.ts';

export const FILTER_OPTIONS: Record<string, Option> = {
  domain: { value: 'NAME', help: 'Only this domain' },
  tier: { value: 'TIER', help: `Only this tier: ${TIERS.join(', ')}` },
  capability: { value: 'NAME', help: 'Only agents with this capability' },
  status: { value: 'STATUS', help: `Only this status: ${STATUSES.join(', ')}` },
};

function choice<T extends string>(
  invocation: Invocation,
  name: string,
  values: readonly T[],
  spellings: (value: T) => string[],
): T | undefined {
  const text = textFlag(invocation, name);
  const value = values.find((item) => spellings(item).includes(text?.toLowerCase() ?? ''));
  if (text !== undefined && !value) throw new UsageError(`--${name} takes one of ${values.join(', ')}, not "${text}".`);
  return value;
}

export function filterFrom(invocation: Invocation): Filter {
  return {
    domain: textFlag(invocation, 'domain'),
    tier: choice(invocation, 'tier', TIERS, (tier) => [tier.toLowerCase(), tier.slice(1), TIER_NAMES[tier]]),
    capability: textFlag(invocation, 'capability'),
    status: choice(invocation, 'status', STATUSES, (status) => [status]),
  };
}

/** The view as the files are now, with whatever the user should hear on stderr. */
export async function openView({ place, warn }: Invocation): Promise<View> {
  const { view, notices } = await currentView(place);
  for (const message of new Set([...notices, ...view.header.warnings])) warn(message);
  return view;
}

export function queryFrom({ args }: Invocation): string {
  const query = args.join(' ');
  if (!query.trim()) throw new UsageError('The query is empty.');
  return query;
}
