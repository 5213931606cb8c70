import type { Agent } from '../../catalog/record.ts';
import { terms } from '../text/tokens.ts';

export interface Contradiction {
  field: 'avoid' | 'limitations';
  phrase: string;
  /** The need's words that the phrase shares. */
  overlap: string[];
}

/** How a limit is worded, as against what it is about. */
const WORDING = `no not never cannot cant can't don't doesn't won't unable avoid lack lacks without must should have has
  allowed permitted handle support perform any anything all involve related kind sort thing work task job request`;
/** Too general to block on their own. */
const GENERAL = `access change code create data edit file fix help make manage new read run server service system tool
  update use user write`;
const NEGATION = /\b(no|not|never|cannot|without)\b|n't\b/i;
/** What a need rules out is not asked for. */
const RULED_OUT =
  /\b(?:without|no need (?:for|to)|(?:do not|don't|doesn't|does not) (?:need|use|touch|require))\b[^,.;\n]*/gi;
const NEED_CHARS = 4000;

let lexicon: { wording: Set<string>; general: Set<string> } | undefined;

/** The words of a text, as written, that stand for any of these terms. */
export function wordsFor(text: string, wanted: Set<string>): string[] {
  const words = text.split(/[\s,;:!?()"]+/).map((word) => word.toLowerCase().replace(/\.$/, ''));
  return [...new Set(words.filter((word) => terms(word).some((term) => wanted.has(term))))];
}

function sharedTerms(clause: string, need: string[], own: Set<string>): string[] {
  lexicon ??= { wording: new Set(terms(WORDING)), general: new Set(terms(GENERAL)) };
  const { wording, general } = lexicon;
  // "Only on staging" says where the agent does work.
  if (/(?<!-)\bonly\b/i.test(clause) && !NEGATION.test(clause)) return [];
  const limit = [...new Set(terms(clause))].filter((term) => !wording.has(term));
  const shared = limit.filter((term) => need.includes(term));
  if (limit.length === 1) return shared.filter((term) => !general.has(term) && !own.has(term));
  if (shared.length < 2) return [];
  // A word that the agent uses of its own work, as "VM" in "no root on VM hosts", is not what the limit is about.
  const telling = limit.filter((term) => !own.has(term));
  if (shared.length === limit.length || telling.filter((term) => need.includes(term)).length * 2 > telling.length)
    return shared;
  const isPair = (term: string, at: number): boolean => {
    const next = limit[at + 1];
    if (next === undefined || own.has(term) || own.has(next) || (general.has(term) && general.has(next))) return false;
    return need.some((word, index) => word === term && need[index + 1] === next);
  };
  return limit.some(isPair) ? shared : [];
}

/** The first of an agent's `avoid` and `limitations` that rules this need out. */
export function findContradiction(agent: Agent, need: string): Contradiction | undefined {
  const limits = [
    ...(agent.routing?.avoid ?? []).map((phrase) => ({ field: 'avoid' as const, phrase })),
    ...(agent.limitations ?? []).map((phrase) => ({ field: 'limitations' as const, phrase })),
  ];
  if (limits.length === 0) return undefined;
  const asked = need.slice(0, NEED_CHARS).replace(RULED_OUT, ' ');
  const needTerms = terms(asked);
  // A summary may repeat the limit, and those words are not the agent's own work.
  const does = agent.summary.split(/[.;,]| but /).filter((clause) => !NEGATION.test(clause));
  const own = new Set(
    terms([agent.declared_name, does, agent.capabilities ?? [], agent.routing?.preferred_work ?? []].flat().join('\n')),
  );
  for (const { field, phrase } of limits) {
    for (const clause of phrase.split(/[,;，；、]|\. | n?or /i)) {
      const shared = sharedTerms(clause, needTerms, own);
      if (shared.length > 0) return { field, phrase, overlap: wordsFor(asked, new Set(shared)) };
    }
  }
  return undefined;
}
