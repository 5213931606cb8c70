import { route } from '../governance/route.ts';
import { ANY, defineCommand, wholeNumber } from './cli/command.ts';
import { openRegistryIndex, queryFrom } from './cli/shared.ts';
import { bold, dim, green, red, wrap, yellow } from './cli/style.ts';

const PAINT = { credible: green, weak: yellow, stale: yellow, blocked: red };

export const command = defineCommand({
  usage: 'NEED',
  arity: [1, ANY],
  details: 'It only advises. The status is ok, no_credible_match or no_registry, and it exits 0 with each.',
  options: { top: { value: 'N', help: 'How many candidates (default 5)', parse: wholeNumber(1) } },
  async run(invocation) {
    const { terminal, context } = invocation;
    const [need, top] = [queryFrom(invocation), invocation.flags.top];
    const advice = route(await openRegistryIndex(invocation), need, context.now(), top);
    const entries = [...advice.candidates, ...advice.blocked].flatMap(({ agent_id, match_state, score, reasons }) => [
      `${bold(agent_id)}  ${PAINT[match_state](match_state)} (${score.toFixed(2)})`,
      ...reasons.flatMap((reason) => wrap(reason, 2, terminal).map(dim)),
    ]);
    const lines = (): string[] => [
      `Status: ${advice.status}`,
      ...advice.messages.flatMap((message) => wrap(message, 0, terminal)),
      ...entries,
    ];
    return { json: advice, count: advice.candidates.length, lines };
  },
});
