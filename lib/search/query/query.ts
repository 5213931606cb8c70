import { KEY, KIND_BIT, NAME_SHAPE, POSTING, TERM } from '../index-format.ts';
import { proseOf } from '../text/prose.ts';
import { bareWord, words } from '../text/words.ts';
import type { SearchIndex } from './index-reader.ts';

export interface QueryTerm {
  word: string;
  /** Laid out as `TERM` says. */
  list: Uint32Array;
  /** How much the prompt stresses it: 1 for a word said once, halfway through. */
  stress: number;
  /** Set for a kind of work, which `word` signals: its bit number. */
  kind?: number;
  /** It was taken for a slip of the keys. */
  mended?: boolean;
}

/** A prompt as the index sees it. */
export interface Query {
  terms: QueryTerm[];
  /** Terms that stand side by side. */
  pairs: [QueryTerm, QueryTerm][];
  /** Words that the index has never met. */
  unknown: string[];
  /** Documents that the prompt calls by name. */
  named: number[];
}

const HEAD_WORDS = 160;
const TAIL_WORDS = 60;
/** A word said twice matters more, but not twice as much. */
const REPEAT_STRESS = 0.4;
const MOST_STRESS = 1.8;
/** People state the subject first and the details after: the first term counts this much more than the last. */
const EARLY_STRESS = 0.25;
/** Enough to list an agent, and far too little to suggest it. */
const FAINT_STRESS = 0.01;
/** A review of security or of speed is more the specialist's work than the reviewer's. */
const NARROWED_REVIEW_STRESS = 0.3;
/** Shorter words are one slip away from too many others. */
export const TYPO_LETTERS = 7;
const TYPOS_TRIED = 4;
const ENDINGS = `s ed ing es e er ers ly al y ies ied ion ions ation ations ate ment ments able ive ity ness
ance ence ize izing ized ization ise ising ised isation`
  .replace('\n', ' ')
  .split(' ');
const CALLS = ['use', 'ask', 'call', 'invoke'];
/** These call on someone only before the name of a role: "we have error handling" calls on no one. */
const ROLE_CALLS = ['have', 'let', 'tell'];

/**
 * The index holds every form of a word that its agents use, and their stems. Other forms are found by taking an ending
 * off, which saves the hook the 2 ms that loading the stemmer costs.
 */
function findInflected(index: SearchIndex, word: string): Uint32Array | undefined {
  for (const ending of ENDINGS) {
    if (word.length < ending.length + 3 || !word.endsWith(ending)) continue;
    const root = word.slice(0, -ending.length);
    const single = root.at(-1) === root.at(-2) ? root.slice(0, -1) : `${root}i`;
    const list = index.list(root) ?? index.list(`${root}e`) ?? index.list(single);
    if (list) return list;
  }
  return undefined;
}

function findMistyped(index: SearchIndex, word: string): Uint32Array | undefined {
  let list = index.list(KEY.typo + word);
  for (let i = 1; !list && i < word.length; i++) list = index.list(KEY.typo + word.slice(0, i) + word.slice(i + 1));
  return list;
}

/** Whether the words from `start` up to `end`, which spell a name, are meant as one. */
function isNaming(shape: number, text: string, all: string[], start: number, end: number): boolean {
  const run = all.slice(start, end);
  const before = all[start - 1] ?? '';
  const lower = text.toLowerCase();
  if (all[end] === 'agent' || all[end] === 'subagent' || lower.includes(`@${run.join('-')}`)) return true;
  if (shape === NAME_SHAPE.word) return false;
  const verb = before === 'the' ? (all[start - 2] ?? '') : before;
  if (run.length === all.length || CALLS.includes(verb)) return true;
  if (shape !== NAME_SHAPE.phrase && ROLE_CALLS.includes(verb)) return true;
  if (start === 0 && end === 1 && (lower.startsWith(`${run[0]}:`) || lower.startsWith(`${run[0]},`))) return true;
  if (run.length > 1 && (lower.includes(run.join('-')) || lower.includes(run.join('_')))) return true;
  // "I am a data engineer" describes a person.
  return shape === NAME_SHAPE.title && before !== 'a' && before !== 'an';
}

/** Follows each run of words for as long as it is the start of a name or of a sign of some kind of work. */
function readCues(index: SearchIndex, text: string, all: string[], query: Query): void {
  let namedUpTo = 0;
  let kindsSeen = 0;
  for (let start = 0; start < all.length; start++) {
    let longest: number[] = [];
    let run = '';
    for (let end = start + 1; end <= all.length; end++) {
      run += (run && ' ') + all[end - 1];
      const cue = index.list(KEY.cue + run) ?? (run.endsWith("'s") && index.list(KEY.cue + run.slice(0, -2)));
      if (!cue) break;
      for (let fresh = (cue[0] ?? 0) & ~kindsSeen; fresh; fresh &= fresh - 1) {
        const kind = 31 - Math.clz32(fresh & -fresh);
        const list = index.list(KEY.kind + kind);
        if (list) query.terms.push({ word: run, list, stress: 1, kind });
      }
      kindsSeen |= cue[0] ?? 0;
      if (cue.length < 2 || end <= namedUpTo) continue;
      if (!isNaming((cue[1] ?? 0) >>> POSTING.fieldShift, text, all, start, end)) continue;
      longest = Array.from(cue.subarray(1), (entry) => entry & POSTING.doc);
      namedUpTo = end;
    }
    for (const doc of longest) query.named.push(doc);
  }
  const review = query.terms.find(({ kind = 0 }) => 1 << kind === KIND_BIT.review);
  if (review && kindsSeen >= KIND_BIT.review * 2) review.stress = NARROWED_REVIEW_STRESS;
}

/** Looks a prompt's words up. The work is bounded however long the prompt is. */
export function readQuery(index: SearchIndex, prompt: string): Query {
  const text = proseOf(prompt);
  const all = words(text);
  // Alone, it is a keyword to `search` and an order to the hook, so it lists the language's agents and no more.
  const isGo = all.length === 1 && all[0] === 'go';
  if (isGo) all[0] = 'golang';
  if (all.length > HEAD_WORDS + TAIL_WORDS) all.splice(HEAD_WORDS, all.length - HEAD_WORDS - TAIL_WORDS);
  const query: Query = { terms: [], pairs: [], unknown: [], named: [] };
  const byId = new Map<number | undefined, QueryTerm>();
  let typos = 0;
  let previous: QueryTerm | undefined;
  for (const written of all) {
    const word = bareWord(written);
    if (!word) continue;
    let list = index.list(word) ?? findInflected(index, word);
    const mended = !list && word.length >= TYPO_LETTERS && typos++ < TYPOS_TRIED;
    if (mended) list = findMistyped(index, word);
    if (!list) {
      query.unknown.push(word);
      previous = undefined;
    }
    if (!list?.length) continue;
    const term = byId.get(list[TERM.id]) ?? { word: written, list, stress: 0, mended };
    if (term.stress === 0) query.terms.push(term);
    term.stress = Math.min(MOST_STRESS, term.stress ? term.stress + REPEAT_STRESS : 1);
    byId.set(list[TERM.id], term);
    if (previous) query.pairs.push([previous, term]);
    previous = term;
  }
  for (const [place, term] of query.terms.entries())
    term.stress *= 1 + EARLY_STRESS * (0.5 - (place + 0.5) / query.terms.length);
  if (isGo) for (const term of query.terms) term.stress = FAINT_STRESS;
  else readCues(index, text, all, query);
  return query;
}
