import { Directory } from '../catalog/directory.ts';
import { HookDecision } from '../conversation/explanation.ts';
import { situationHere } from '../conversation/situation.ts';
import { checkQuery, roundScore } from '../governance/discovery.ts';
import { shellQuote } from '../platform/shell.ts';
import { count } from '../platform/text.ts';
import { explain, wordsAgainst } from '../search/query/explain.ts';
import { ANY, defineCommand } from './cli/command.ts';
import { EITHER_KIND_OPTION, openRegistryIndex, queryFrom } from './cli/shared.ts';
import { bold, dim, green, wrap, yellow } from './cli/style.ts';
import { matchLines } from './why/match-lines.ts';
import { remedyFor } from './why/remedy.ts';
import { standingsIn } from './why/standing.ts';

const RIVALS_SHOWN = 3;
const RIVAL_WORDS = 4;

export const command = defineCommand({
  usage: 'NAME [PROMPT]',
  arity: [1, ANY],
  details:
    'NAME is an agent or a skill. It says whether the listing describes it, and why. With a prompt, rank and score are among all that the hook may offer, for the first prompt of a conversation.',
  options: EITHER_KIND_OPTION,
  async run(invocation) {
    const { args, flags, context, terminal } = invocation;
    const prompt = args.length > 1 ? queryFrom({ ...invocation, args: args.slice(1) }) : '';
    checkQuery(prompt);
    const index = await openRegistryIndex(invocation);
    const { kind = 'all' } = flags;
    const agent = new Directory(index.agents(kind), kind).one(args[0] ?? '');
    const listing = standingsIn(index, context)(agent);
    const about = { id: agent.id, kind: agent.kind, described: listing.show === 'described', listing };
    const title = `${bold(agent.id)} ${dim(`(${agent.kind})`)}`;
    const canPin = listing.show === 'named' || listing.show === 'counted';
    const listingLines = [
      ...wrap(`It is ${listing.text}.`, 0, terminal),
      ...(canPin ? [`To describe it always: agent-registry pin ${shellQuote(agent.id)}`] : []),
    ];
    if (!prompt) return { json: about, count: 1, lines: () => [title, ...listingLines] };

    const doc = index.docOf(agent);
    const decision = new HookDecision(index, prompt, context.now(), { situation: situationHere(context) });
    const { ranking, ranked } = decision;
    const at = ranked.findIndex((verdict) => verdict.doc === doc);
    const score = ranked[at]?.score;
    const hook = decision.about(agent, doc);
    const terms = explain(ranking, doc);
    const against = wordsAgainst(ranking, doc);
    const ahead = ranked.slice(0, at < 0 ? RIVALS_SHOWN : Math.min(at, RIVALS_SHOWN)).map((rival) => ({
      id: rival.agent.id,
      kind: rival.agent.kind,
      score: roundScore(rival.score),
      words: explain(ranking, rival.doc)
        .slice(0, RIVAL_WORDS)
        .map(({ word }) => word),
    }));
    const remedy = remedyFor(hook.cause, agent, ranking);

    const section = (title: string, lines: string[]): string[] =>
      lines.length > 0 ? ['', bold(title), ...lines.flatMap((line) => wrap(line, 2, terminal))] : [];
    const standing =
      score === undefined
        ? 'not ranked'
        : `rank ${at + 1} of ${count(ranked.length, 'match', 'matches')}, score ${score.toFixed(2)}`;
    const lines = (): string[] => [
      `${title}: ${standing}`,
      ...wrap(`It is ${hook.reason}.`, 0, terminal).map(hook.suggests ? green : yellow),
      ...wrap(decision.summary, 0, terminal),
      '',
      ...listingLines,
      ...section('What matched', matchLines(terms)),
      ...section('What counted against it', against.length > 0 ? [against.join(', ')] : []),
      ...section(
        'Ahead of it',
        ahead.map(({ id, score, words }) => `${id} (${score.toFixed(2)}): ${words.join(', ')}`),
      ),
      ...section('Remedy', remedy ? [remedy.advice] : []),
      ...(remedy?.command ? [`  ${remedy.trigger ? 'Or, leaving its file as it is: ' : ''}${remedy.command}`] : []),
    ];
    const json = {
      ...about,
      rank: at < 0 ? null : at + 1,
      matches: ranked.length,
      score: score === undefined ? null : roundScore(score),
      threshold: index.header.settings.threshold,
      hook: { ...hook, suggested: decision.chosen.map((verdict) => verdict.agent.id) },
      terms,
      against,
      ahead,
      remedy: remedy ?? null,
    };
    return { json, count: 1, lines };
  },
});
