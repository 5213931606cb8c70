import { blockReason, type Verdict } from '../../search/query/judgement.ts';
import type { Terminal } from './command.ts';
import { bold, dim, figure, fit, green, widthOf, wrap, yellow } from './style.ts';

export function resultLines({ agent, score, state }: Verdict, position: number, terminal: Terminal): string[] {
  const head = `${position}. ${bold(agent.id)} ${(state === 'credible' ? green : yellow)(`(${score.toFixed(2)})`)}`;
  const notes = [
    agent.kind === 'skill' && 'skill',
    agent.name !== agent.id && agent.name,
    state !== 'credible' && state,
    agent.status !== 'active' && agent.status,
    agent.manual_only && 'manual only',
    agent.category,
    `about ${figure(agent.token_estimate)} tokens`,
  ];
  return [
    `${head}  ${dim(fit(notes.filter(Boolean).join(' · '), widthOf(head) + 2, terminal))}`,
    ...wrap(agent.summary, 3, terminal),
  ];
}

export function blockedLines(blocked: Verdict[], terminal: Terminal): string[] {
  return blocked
    .slice(0, 5)
    .flatMap((verdict) => wrap(`Blocked: ${verdict.agent.id}; ${blockReason(verdict)}`, 0, terminal).map(yellow));
}

export const NO_MATCH = 'Nothing matches. Try the words that a description would use, in its language.';
