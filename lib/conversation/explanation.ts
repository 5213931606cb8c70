import { type IndexedAgent, isShadowed, type KindChoice } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import { explain, wordsAgainst } from '../search/query/explain.ts';
import { blockReason, obstacleOf, type Verdict } from '../search/query/judgement.ts';
import { Ranking } from '../search/query/rank.ts';
import {
  candidates,
  isPlainlyNoTask,
  isTwin,
  kindOffered,
  reasonToHold,
  type SuggestOptions,
  suggest,
} from '../search/suggest.ts';
import { reasonToSkip, typedText } from '../search/text/typed.ts';
import type { TermMatch } from '../search/types.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';

/** What decides whether the hook suggests one agent or skill. */
export type Cause =
  | 'suggested'
  | 'skipped'
  | 'disabled'
  | 'skills_off'
  | 'shadowed'
  | 'conditional'
  | 'manual_only'
  | 'denied'
  | 'deprecated'
  | 'expired'
  | 'stale'
  | 'blocked'
  | 'ruled_out'
  | 'other_stack'
  | 'loaded'
  | 'ignored'
  | 'not_for'
  | 'no_match'
  | 'no_task'
  | 'low_score'
  | 'twin'
  | 'crowded_out';

type Finding = [cause: Cause, clause: string];

const HELD = {
  loaded: 'this conversation has it already',
  ignored: 'it has been suggested again and again, and seldom or never run',
};

function standingBar(agent: IndexedAgent): Finding | undefined {
  if (agent.excluded) return ['disabled', 'it is disabled'];
  if (isShadowed(agent)) return ['shadowed', `${host.title} gives its name to another skill, or no client loads it`];
  if (agent.internal.conditional)
    return ['conditional', `${host.title} loads it only for the files that its "paths" name`];
  if (agent.manual_only) return ['manual_only', 'it is manual-only'];
  if (agent.internal.denied) return ['denied', 'a permission rule denies it'];
  return agent.status === 'deprecated' ? ['deprecated', 'it is deprecated'] : undefined;
}

/** What the hook does with a prompt in a situation, and why. */
export class HookDecision {
  readonly ranking: Ranking;
  /** Every match that may be offered, best first. */
  readonly ranked: Verdict[];
  readonly chosen: Verdict[];
  private readonly options: SuggestOptions;

  constructor(index: RegistryIndex, prompt: string, now: Date, more: Partial<SuggestOptions> = {}) {
    this.options = { ...index.header.settings, now, ...more };
    this.ranking = new Ranking(index.search, typedText(prompt), kindOffered(this.options), this.options.situation);
    this.ranked = candidates(index.search, this.ranking, this.options, index.search.size);
    this.chosen = suggest(index.search, prompt, this.options);
  }

  get summary(): string {
    if (this.chosen.length > 0) return `The hook would suggest ${this.chosen.map(({ agent }) => agent.id).join(', ')}.`;
    const [best] = this.ranked;
    const held = best?.state === 'credible' && `${best.agent.id} is the best match, but ${this.outcome(best.doc)[1]}`;
    const cause =
      reasonToSkip(this.ranking.prompt) ??
      (held || `no agent that it may suggest scores ${this.options.threshold} or more`);
    return `The hook would stay silent: ${cause}.`;
  }

  about(agent: IndexedAgent, doc: number): { suggests: boolean; cause: Cause; reason: string } {
    const [cause, clause] = standingBar(agent) ?? this.promptBar(agent, doc) ?? this.outcome(doc);
    const suggests = cause === 'suggested';
    return { suggests, cause, reason: `${suggests ? '' : 'not '}suggested, as ${clause}` };
  }

  private promptBar(agent: IndexedAgent, doc: number): Finding | undefined {
    const { prompt, query } = this.ranking;
    const skipped = reasonToSkip(prompt);
    const obstacle = obstacleOf(agent, prompt, this.options.now);
    if (agent.kind === 'skill' && query.kind === 'agent') return ['skills_off', 'the setting "skills" is off'];
    if (skipped) return ['skipped', skipped];
    if (obstacle?.state === 'blocked') return ['blocked', `its ${blockReason(obstacle)}`];
    if (obstacle?.state === 'stale') return ['stale', `it is stale (${agent.internal.stale?.reason})`];
    if (obstacle) return ['expired', 'it has expired'];
    return query.ruledOut.has(doc) ? ['ruled_out', 'the prompt rules it out'] : undefined;
  }

  private outcome(doc: number): Finding {
    const { threshold, suggestions } = this.options;
    const own = this.ranked.find((verdict) => verdict.doc === doc);
    if (this.chosen.some((verdict) => verdict.doc === doc)) {
      if (this.ranking.query.triggered.includes(doc)) return ['suggested', 'the prompt holds one of its triggers'];
      return ['suggested', own?.named ? 'the prompt names it' : `its score reaches the threshold of ${threshold}`];
    }
    if (own?.state === 'credible') {
      if (isPlainlyNoTask(this.ranking.query, this.options)) return ['no_task', 'the prompt does not read as a task'];
      const held = reasonToHold(own, this.options);
      if (held) return [held, HELD[held]];
      const better = this.chosen.length === 0 && this.ranked[0];
      if (better) return ['crowded_out', `the hook holds back a better match, ${better.agent.id}, and so stays silent`];
      const twin = this.chosen.find(({ agent }) => isTwin(own, agent));
      return twin
        ? ['twin', `it is too like a better match, ${twin.agent.id}`]
        : ['crowded_out', `only the best ${suggestions} are suggested`];
    }
    if (!own && this.ranking.isForOtherStack(doc))
      return ['other_stack', 'it is for a language or framework that neither this project nor the prompt has'];
    const against = wordsAgainst(this.ranking, doc);
    if (against.length > 0) return ['not_for', `its description says that it is not for: ${against.join(', ')}`];
    return own
      ? ['low_score', `its score is under the threshold of ${threshold}`]
      : ['no_match', 'nothing in the prompt matches it'];
  }
}

export interface Explanation {
  terms: TermMatch[];
  hook: { suggests: boolean; reason: string };
}

/** Which words counted for each result of a search, and what the hook would do with the query. */
export function explainSearch(
  index: RegistryIndex,
  query: string,
  found: Verdict[],
  { kind, now, situation }: { kind: KindChoice } & Pick<SuggestOptions, 'now' | 'situation'>,
): { results: Explanation[]; verdict: string } {
  const decision = new HookDecision(index, query, now, { situation });
  const ranking = new Ranking(index.search, query, kind);
  const results = found.map(({ agent, doc }) => {
    const { suggests, reason } = decision.about(agent, doc);
    return { terms: explain(ranking, doc), hook: { suggests, reason } };
  });
  return { results, verdict: decision.summary };
}
