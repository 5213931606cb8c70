import { type Cost, estimateSavings, type Savings } from '../host/listing/savings.ts';
import { count } from '../platform/text.ts';
import { countUsage } from '../store/state/usage.ts';
import { defineCommand } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { bars, bold, dim, figure, wrap } from './cli/style.ts';

const ROWS = 8;
const MOD_NOTES: Record<Savings['mod'], string> = {
  loaded: 'The mod loaded in the latest conversation.',
  absent:
    'The mod did not load in the latest conversation, so copied agents are still listed. See "agent-registry doctor".',
  unknown: 'No conversation has run yet, so this assumes that the mod will load.',
};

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
    const listed = index.agents().filter(({ internal }) => internal.listingBytes > 0);
    const costliest = listed
      .map(({ id, internal, listing_token_estimate }) => ({
        id,
        bytes: internal.listingBytes,
        token_estimate: listing_token_estimate,
      }))
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, ROWS);
    const usage = index
      .agents()
      .flatMap(({ id, internal }) =>
        counts.has(internal.uid) ? { id, suggested: 0, used: 0, ...counts.get(internal.uid) } : [],
      )
      .sort((a, b) => b.used - a.used || b.suggested - a.suggested);

    const row = (label: string, { bytes, token_estimate }: Cost) => ({
      label,
      value: bytes,
      note: `${figure(token_estimate).padStart(7)} tokens ${figure(bytes).padStart(9)} bytes`,
    });
    const never = index.count() - listed.length;
    const notes = [
      MOD_NOTES[savings.mod],
      `A suggestion adds about ${figure(savings.per_suggestion.token_estimate)} tokens for the rest of its conversation.`,
      ...(never > 0
        ? [
            `${count(never, 'agent')} would not be in Claude Code's listing anyway, so no saving is counted for ${never === 1 ? 'it' : 'them'}.`,
          ]
        : []),
    ];
    const lines = (): string[] => [
      bold(`Estimates for each request, with ${count(index.count(), 'agent')}`),
      ...bars(
        [
          row('Listing without us', savings.listing),
          row('Still listed', savings.still_listed),
          row('Our skill', savings.skill),
          row('Our catalogue', savings.catalog),
          row('Net saving', savings.net_saving),
        ],
        terminal,
      ),
      ...notes.flatMap((note) => wrap(note, 2, terminal).map(dim)),
      ...(costliest.length > 0
        ? [
            '',
            bold('Costliest to list (estimates)'),
            ...bars(
              costliest.map((agent) => row(agent.id, agent)),
              terminal,
            ),
          ]
        : []),
      '',
      bold('Suggested and used'),
      ...(usage.length === 0 ? ['  None yet.'] : []),
      ...bars(
        usage.slice(0, ROWS).map(({ id, used, suggested }) => ({
          label: id,
          value: used + suggested,
          note: `suggested ${suggested}, used ${used}`,
        })),
        terminal,
      ),
    ];
    return { json: { agents: index.count(), ...savings, costliest, usage }, count: index.count(), lines };
  },
});
