import type { Context } from '../../platform/context.ts';
import { explain } from '../../search/query/explain.ts';
import type { Verdict } from '../../search/query/judgement.ts';
import { suggest } from '../../search/suggest.ts';
import { typedText } from '../../search/text/typed.ts';
import type { TermMatch } from '../../search/types.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';

export interface Explanation {
  terms: TermMatch[];
  hook: { suggests: boolean; reason: string };
}

function whyNot(
  { agent, state, score }: Verdict,
  { threshold, suggestions }: RegistryIndex['header']['settings'],
  chosen: number,
): string {
  if (agent.manual_only) return 'it is manual-only';
  if (agent.internal.denied) return 'a permission rule denies it';
  if (agent.status === 'deprecated') return 'it is deprecated';
  if (state === 'stale') return `it is stale (${agent.internal.stale?.reason})`;
  if (score < threshold) return `its score is under the threshold of ${threshold}`;
  return chosen >= suggestions ? `only the best ${suggestions} are suggested` : 'it is too like a better match';
}

/** Which words counted for each result, and what the hook would do with the query as a first prompt. */
export function explainSearch(
  index: RegistryIndex,
  query: string,
  found: Verdict[],
  context: Context,
): { results: Explanation[]; verdict: string } {
  const { settings } = index.header;
  const text = typedText(query);
  const chosen = suggest(index.search, query, { ...settings, now: context.now() });
  const notTyped = text === undefined ? 'this is a slash command or a machine message' : undefined;
  const results = found.map((verdict) => {
    const suggests = chosen.some(({ doc }) => doc === verdict.doc);
    const why = verdict.named ? 'the prompt names it' : `its score reaches the threshold of ${settings.threshold}`;
    const reason = suggests
      ? `suggested, as ${why}`
      : `not suggested, as ${notTyped ?? whyNot(verdict, settings, chosen.length)}`;
    return { terms: explain(index.search, query, verdict.doc), hook: { suggests, reason } };
  });
  if (chosen.length > 0)
    return { results, verdict: `The hook would suggest ${chosen.map(({ agent }) => agent.id).join(', ')}.` };
  return {
    results,
    verdict: `The hook would stay silent: ${notTyped ?? `no agent that it may suggest scores ${settings.threshold} or more`}.`,
  };
}
