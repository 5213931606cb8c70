import { type Coefficients, sigmoid, type Values, weightedSum } from '../model/model.ts';
import { PRIOR_DOCUMENTS } from './bm25.ts';
import type { Named, SearchIndex } from './index-reader.ts';
import type { Query, QueryTerm } from './query.ts';
import { type Clause, clauseScore, type Match } from './relevance.ts';

/** The best match is weighed against this many of the next. */
export const RIVALS = 7;
const LARGEST_SIZE = 1000;
const BRIEF_TERMS = 50;

export function signals(
  index: SearchIndex<Named>,
  query: Query,
  clauses: Clause[],
  [best, ...rivals]: [Match, ...Match[]],
): Values {
  const fields = new Map<QueryTerm, Set<string>>();
  const part = { word: 0, pair: 0, need: 0, name: 0, description: 0, notFor: 0 } as Values;
  for (const clause of clauses) {
    const score = clause.weight * clauseScore(clause, best.doc);
    if (score === 0) continue;
    fields.set(clause.term, (fields.get(clause.term) ?? new Set<string>()).add(clause.field));
    part[clause.field] = (part[clause.field] ?? 0) + Math.abs(score);
    if (score > 0) part[clause.term.source] = (part[clause.term.source] ?? 0) + score;
  }
  let worth = 0,
    covered = 0,
    anywhere = 0,
    foreign = 0,
    rarest = 0,
    namedFor = 0,
    chatter = 0,
    n = 0,
    need = 0,
    needCovered = 0,
    needNamed = 0,
    nameTerms = 0,
    topNeed = 0,
    missedNeed = 0,
    missedName = 0;
  for (const term of query.terms) {
    const has = fields.get(term);
    const inHead = has?.has('name') || has?.has('description') || has?.has('examples');
    const t = term.traits as Record<'rarity' | 'subject' | 'chatter' | 'cjk' | 'chance' | 'typed', number>;
    if (term.source === 'word') {
      const own = t.rarity * t.subject * (1 - t.chatter / 2) * (t.cjk ? 0.4 : 1) * 2;
      worth += own;
      n++;
      chatter += t.chatter;
      if (inHead) {
        covered += own;
        rarest = Math.max(rarest, own);
      }
      if (has) anywhere += own;
      else {
        foreign += own * t.subject;
        missedName = Math.max(missedName, term.usage.name / (term.usage.anywhere + 0.005));
      }
      if (has?.has('name')) {
        namedFor = Math.max(namedFor, own);
        nameTerms++;
      }
    } else if (term.source === 'need') {
      const c = Math.exp(t.chance);
      need += c;
      topNeed = Math.max(topNeed, c);
      if (inHead) needCovered += c;
      else missedNeed = Math.max(missedNeed, c * t.subject);
      if (has?.has('name')) {
        needNamed += c;
        if (!t.typed) nameTerms += c;
      }
    }
  }
  const top = best.relevance;
  const r = (i: number) => rivals[i]?.relevance ?? 0;
  const brevity = BRIEF_TERMS / (BRIEF_TERMS + index.length(best.doc, 'body'));
  let z = 1 + Math.exp(-top);
  for (const x of rivals) z += Math.exp(x.relevance - top);
  return {
    constant: 1,
    task: query.task,
    relevance: Math.log1p(top),
    top: top / 10,
    margin: Math.log1p(top - r(0)),
    margin3: Math.log1p(top - r(2)),
    lead: Math.log1p(top - r(RIVALS - 1)),
    share: Math.log(z),
    size: Math.log(Math.min(index.count(query.kind), LARGEST_SIZE) + PRIOR_DOCUMENTS) - 4,
    length: Math.log1p(n) - 2,
    worth: Math.log1p(worth),
    coverage: covered / (worth + 0.5),
    anywhere: anywhere / (worth + 0.5),
    covered: Math.log1p(covered),
    foreign: Math.log1p(foreign),
    missedName,
    rarest,
    namedFor,
    nameCoverage: nameTerms / (index.length(best.doc, 'name') || 1),
    chatter: chatter / (n + 1),
    need: Math.log1p(need),
    topNeed,
    missedNeed,
    needCoverage: needCovered / (need + 0.3),
    needNamed: Math.log1p(needNamed),
    brevity,
    rareInBrief: rarest * brevity,
    notFor: Math.log1p(part.notFor ?? 0),
    pairs: Math.log1p(part.pair ?? 0),
    typed: Math.log1p(part.word ?? 0),
    predicted: Math.log1p(part.need ?? 0),
    inName: Math.log1p(part.name ?? 0),
    inDescription: Math.log1p(part.description ?? 0),
  };
}

/** The chance that the prompt wants a specialist, times the chance that this one fits if it does. */
export function confidence({ wanted, fits }: Coefficients['confidence'], values: Values): number {
  return sigmoid(weightedSum(wanted, values)) * sigmoid(weightedSum(fits, values));
}
