import { KIND_CHOICES, type KindChoice } from '../../catalog/record.ts';
import { STATUSES, TIER_NAMES, TIERS } from '../../catalog/tiers.ts';
import { SETUPS } from '../../clients/setups.ts';
import type { Filter } from '../../governance/filter.ts';
import { currentIndex } from '../../store/index/current.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import type { FreshnessOptions } from '../../store/index/saved-fingerprint.ts';
import { takeNews } from '../../store/state/notices.ts';
import { type Invocation, oneOf, UsageError } from './command.ts';

export const KIND_OPTION = {
  kind: {
    value: 'KIND',
    help: 'agent (the default), skill or all; a slash command is a skill',
    parse: oneOf(KIND_CHOICES, (kind) => [kind, `${kind}s`]),
  },
};

/** For commands that cover both kinds unless told otherwise. */
export const BOTH_KINDS_OPTION = { kind: { ...KIND_OPTION.kind, help: 'agent, skill or all (the default)' } };

/** For commands that take both kinds. */
export const EITHER_KIND_OPTION = {
  kind: { ...KIND_OPTION.kind, help: 'agent or skill, where one of each has the name' },
};

const parseClient = oneOf(Object.keys(SETUPS));

export const CLIENT_OPTION = {
  client: { value: 'NAME', help: 'Only the skills that this client loads, each with its file', parse: parseClient },
};

export const FILTER_OPTIONS = {
  ...KIND_OPTION,
  domain: { value: 'NAME', help: 'Only this domain' },
  tier: {
    value: 'TIER',
    help: `Only this tier: ${TIERS.join(', ')}`,
    parse: oneOf(TIERS, (tier) => [tier.toLowerCase(), tier.slice(1), TIER_NAMES[tier]]),
  },
  capability: { value: 'NAME', help: 'Only those with this capability' },
  status: { value: 'STATUS', help: `Only this status: ${STATUSES.join(', ')}`, parse: oneOf(STATUSES) },
};

export function filterFrom({ flags }: Invocation<typeof FILTER_OPTIONS>, usualKind: KindChoice): Filter {
  const { kind = usualKind, domain, tier, capability, status } = flags;
  return { kind, domain, tier, capability, status };
}

/** The index as the files are now, with whatever the user should hear on stderr. */
export async function openRegistryIndex(
  { context, warn }: Invocation,
  options?: FreshnessOptions,
): Promise<RegistryIndex> {
  const { index, notices } = await currentIndex(context, options);
  const news = takeNews(context, index.header.news, 'command');
  for (const message of new Set([...news, ...notices, ...index.header.warnings])) warn(message);
  return index;
}

export function queryFrom({ args }: Invocation): string {
  const query = args.join(' ');
  if (!query.trim()) throw new UsageError('The query is empty.');
  return query;
}
