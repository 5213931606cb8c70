import type { IndexedAgent } from '../catalog/record.ts';
import { type Cost, estimateSavings, type Savings } from '../clients/claude/listing/savings.ts';
import { HIDING_NOTES, warningNote } from '../clients/claude/listing/status.ts';
import { count } from '../platform/text.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { countUsage, type Usage } from '../store/state/usage.ts';
import { defineCommand, type Terminal } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { bars, bold, dim, figure, wrap } from './cli/style.ts';

const ROWS = 8;

const costRow = (label: string, { bytes, token_estimate }: Cost) => ({
  label,
  value: bytes,
  note: `${figure(token_estimate).padStart(7)} tokens ${figure(bytes).padStart(9)} bytes`,
});

function costliestOf(agents: IndexedAgent[]): (Cost & { id: string })[] {
  return agents
    .map(({ id, internal, listing_token_estimate }) => ({
      id,
      bytes: internal.listingBytes,
      token_estimate: listing_token_estimate,
    }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, ROWS);
}

function usageOf(agents: IndexedAgent[], counts: Map<string, Usage>): (Usage & { id: string })[] {
  return agents
    .flatMap(({ id, internal }) => {
      const usage = counts.get(internal.uid);
      return usage ? { id, ...usage } : [];
    })
    .sort((a, b) => b.used - a.used || b.suggested - a.suggested);
}

function notesOn(savings: Savings, index: RegistryIndex): string[] {
  const never = index.agents().filter(({ internal }) => internal.listingBytes === 0).length;
  const { mod, hiding, by_kind: kinds } = savings;
  return [
    mod === 'unknown'
      ? 'No conversation has run yet, so this assumes that the mod will load.'
      : `${HIDING_NOTES[hiding]}.`,
    mod === 'absent' && 'See "agent-registry doctor".',
    warningNote(index, savings),
    `A suggestion adds about ${figure(savings.per_suggestion.token_estimate)} tokens for the rest of its conversation.`,
    never > 0 &&
      `${count(never, 'agent')} would not be in Claude Code's listing anyway, so no saving is counted for ${never === 1 ? 'it' : 'them'}.`,
    index.header.unregistered.bytes > 0 &&
      'Agents that are not registered stay listed. "agent-registry init" takes them in.',
    kinds.skill.listing.bytes > 0 &&
      !index.header.settings.skills &&
      'Skills stay listed. "agent-registry config set skills true" unlists them.',
  ].filter((note) => typeof note === 'string');
}

function savingsLines(savings: Savings, index: RegistryIndex, terminal: Terminal): string[] {
  const { agent, skill } = savings.by_kind;
  const hasSkills = index.count('skill') > 0;
  const rows = [
    ...(hasSkills
      ? [costRow('Agents without us', agent.listing), costRow('Skills without us', skill.listing)]
      : [costRow('Listing without us', savings.listing)]),
    costRow('Still listed', savings.still_listed),
    costRow('Our skill and tool', savings.skill),
    costRow('Our list of names', savings.catalog),
    costRow('Net saving', savings.net_saving),
  ];
  return [
    bold(
      `Estimates for each request, with ${count(index.count(), 'agent')}${hasSkills ? ` and ${count(index.count('skill'), 'skill')}` : ''}`,
    ),
    ...bars(rows, terminal),
    ...notesOn(savings, index).flatMap((note) => wrap(note, 2, terminal).map(dim)),
  ];
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'The counts stay on this machine, and hold no prompt text.',
  options: {},
  async run(invocation) {
    const { context, terminal } = invocation;
    const index = await openRegistryIndex(invocation);
    const savings = estimateSavings(index, context);
    const counts = countUsage(context);
    const costliest = costliestOf(index.agents());
    const [usage, skill_usage] = [usageOf(index.agents(), counts), usageOf(index.agents('skill'), counts)];
    const usageRows = [
      ...usage.slice(0, ROWS),
      ...skill_usage.slice(0, ROWS).map((row) => ({ ...row, id: `${row.id} (skill)` })),
    ].map(({ id, used, suggested }) => ({
      label: id,
      value: used + suggested,
      note: `suggested ${suggested}, used ${used}`,
    }));
    const lines = (): string[] => [
      ...savingsLines(savings, index, terminal),
      ...(costliest.length > 0 ? ['', bold('Costliest to list (estimates)')] : []),
      ...bars(
        costliest.map((agent) => costRow(agent.id, agent)),
        terminal,
      ),
      '',
      bold('Suggested and used'),
      ...(usageRows.length > 0 ? bars(usageRows, terminal) : ['  None yet.']),
    ];
    const json = { agents: index.count(), skills: index.count('skill'), ...savings, costliest, usage, skill_usage };
    return { json, count: index.count(), lines };
  },
});
