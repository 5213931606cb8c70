import { type Agent, publicAgent } from '../catalog/record.ts';
import { matchesFilter } from '../governance/filter.ts';
import { count } from '../platform/text.ts';
import { byCategory, totalsOf } from '../store/resolve/totals.ts';
import { defineCommand, type Terminal, UsageError } from './cli/command.ts';
import { FILTER_OPTIONS, filterFrom, openRegistryIndex } from './cli/shared.ts';
import { bold, cyan, dim, figure, fit, pad, widest, widthOf, wrap } from './cli/style.ts';
import type { ListingPlace } from './why/standing.ts';

const MAX_ID_COLUMN = 36;

function marks(agent: Agent): string {
  const { pinned, excluded, manual_only, runtime, status, tier } = agent;
  const all = [
    agent.kind === 'skill' && 'skill',
    tier,
    status !== 'active' && status,
    pinned && 'pinned',
    excluded && 'excluded',
    manual_only && 'manual only',
    runtime && 'runtime',
  ].filter(Boolean);
  return all.length > 0 ? `[${all.join(', ')}] ` : '';
}

function brief(agents: Agent[], terminal: Terminal): string[] {
  const width = Math.min(MAX_ID_COLUMN, widest(agents.map(({ id }) => id)));
  return agents.map((agent) => {
    const head = `  ${pad(agent.id, width)}  `;
    return head + dim(fit(marks(agent) + agent.summary, widthOf(head), terminal));
  });
}

function detailed(agents: (Agent & { listing?: ListingPlace })[], terminal: Terminal): string[] {
  return agents.flatMap((agent) => {
    const facts = {
      name: agent.declared_name !== agent.id && agent.declared_name,
      listing: agent.listing?.text,
      keywords: agent.keywords.join(', '),
      tools: agent.tools && (agent.tools.join(', ') || 'none'),
      model: agent.model,
      expires: agent.expires_at,
      tokens: `about ${figure(agent.token_estimate)}, and ${figure(agent.listing_token_estimate)} for its line in the listing`,
      from: `${agent.source} (${agent.mode})`,
      path: agent.path,
    };
    const lines = Object.entries(facts).flatMap(([label, value]) =>
      value ? wrap(`${label}: ${value}`, 4, terminal).map(dim) : [],
    );
    return [`  ${bold(agent.id)} ${marks(agent)}`, ...wrap(agent.summary, 4, terminal), ...lines];
  });
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  options: {
    simple: { short: 's', help: 'Only the names, one a line' },
    detailed: { short: 'd', help: 'With why each is described or not, keywords and paths' },
    ...FILTER_OPTIONS,
  },
  async run(invocation) {
    const { flags, terminal } = invocation;
    if (flags.simple && flags.detailed) throw new UsageError('Give --simple or --detailed, not both.');
    const filter = filterFrom(invocation, 'agent');
    const index = await openRegistryIndex(invocation);
    const standingOf = flags.detailed && (await import('./why/standing.ts')).standingsIn(index, invocation.context);
    const agents = index
      .agents(filter.kind)
      .filter((agent) => matchesFilter(agent, filter))
      .map((agent) => ({ ...publicAgent(agent), ...(standingOf && { listing: standingOf(agent) }) }));
    const { kind = 'agent' } = filter;
    for (const skipped of kind === 'agent' ? [] : index.header.skippedSkills) invocation.warn(`skipped ${skipped}`);
    const counts = (kind === 'all' ? ['agent', 'skill'] : [kind]).map((noun) =>
      count(agents.filter((agent) => agent.kind === noun).length, noun),
    );
    const stats = totalsOf(agents);
    const lines = (): string[] => [
      ...byCategory(agents).flatMap(([category, group]) => [
        cyan(`${category} (${group.length})`),
        ...(flags.detailed ? detailed : brief)(group, terminal),
        '',
      ]),
      `${counts.join(' and ')}; about ${figure(stats.total_tokens)} tokens in all.`,
      ...(index.header.startersOnly && kind !== 'skill'
        ? ['These are the starters. "agent-registry init" registers your own.']
        : []),
    ];
    return {
      json: { agents, stats },
      count: agents.length,
      lines: flags.simple ? () => agents.map(({ name }) => name) : lines,
    };
  },
});
