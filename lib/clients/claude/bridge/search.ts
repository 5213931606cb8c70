import { type IndexedAgent, isSuggestible, type KindChoice } from '../../../catalog/record.ts';
import { findAgents } from '../../../governance/discovery.ts';
import type { Context } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { KINDS } from '../../../search/index-format.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { asCallable } from '../listing/callable.ts';
import { callableUnder } from '../mod/limits.ts';
import type { Bridge } from '../mod/protocol.ts';

const RESULTS = 5;
const LINE_CHARS = 300;
const HEADINGS = {
  agent: 'Agents, which the Agent tool runs as subagent_type:',
  skill: 'Skills, which the Skill tool runs:',
};
const NO_MATCH =
  'Nothing matches. The search compares words, so try those that a description would use, in its language.';

/** Those whose id is the query. The ranking goes by declared names, which namesakes share and an id may not resemble. */
function withId(index: RegistryIndex, query: string, kind: KindChoice): IndexedAgent[] {
  if (/\s/.test(query)) return [];
  return (kind === 'all' ? KINDS : [kind]).flatMap((each) => index.byId(query, each) ?? []);
}

/** The search tool: the best few agents and skills that this conversation can call. */
export function answerSearch(
  index: RegistryIndex,
  { query, limits }: Bridge['search'][0],
  context: Context,
): { text: string } {
  if (!query.trim()) return { text: 'The query is empty.' };
  const canCall = callableUnder(limits);
  const canOffer = (agent: IndexedAgent): boolean => isSuggestible(agent) && canCall(asCallable(agent));
  try {
    const kind = index.header.settings.skills ? 'all' : 'agent';
    const ranked = findAgents(index, query, context.now(), { kind, limit: RESULTS * 10 }).found;
    const named = withId(index, query.trim(), kind);
    const found = [
      ...named.map((agent) => ({ agent, score: 1 })),
      ...ranked.filter(({ agent }) => !named.includes(agent)),
    ]
      .filter(({ agent }) => canOffer(agent))
      .slice(0, RESULTS);
    const lines = [...Map.groupBy(found, ({ agent }) => agent.kind)].flatMap(([group, verdicts]) => [
      HEADINGS[group],
      ...verdicts.map(({ agent, score }) =>
        clip(`- ${plainLine(agent.id)} (${score.toFixed(2)}): ${agent.summary}`, LINE_CHARS),
      ),
    ]);
    return {
      text:
        lines.length > 0
          ? [...lines, 'A score is a confidence; under 0.5, judge by the summary.'].join('\n')
          : NO_MATCH,
    };
  } catch (error) {
    return { text: describeError(error) };
  }
}
