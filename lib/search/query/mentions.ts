import type { KindChoice } from '../../catalog/record.ts';
import { cueKey } from '../build/analyse.ts';
import { hashPair, hashText } from '../hash.ts';
import { termOf, terms } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { Named, PostingList, SearchIndex } from './index-reader.ts';
import type { Reading } from './reading.ts';

/** A run of words that spells a name or a trigger. */
interface Phrase {
  start: number;
  end: number;
  names?: PostingList[];
  triggers?: PostingList[];
}

/** How the name of someone who does a job ends. */
const ROLE = /(?:..er|..or|ist|yst|ian|expert|pro|architect|admin|agent|lead|guru|coach)$/;
const NOUNS = ['agent', 'subagent'];
const ARTICLES = ['the', 'my', 'our'];
const CALLS = ['use', 'ask', 'call', 'invoke'];
/** These call on something only before a name that is spelt as one. */
const MEANS = ['run', 'with', 'via', 'using', 'try'];
/** These call on someone only before the name of a role: "we have error handling" calls on no one. */
const ROLE_CALLS = ['have', 'let', 'tell'];
const DENIALS = ['no', 'not', 'never', 'dont', 'without', 'unnecessary', 'overkill'];
/** A word that is in more of the public agents' names than this, such as "engineer", is no subject. */
const ROLE_SHARE = 0.025;

function findPhrases(index: SearchIndex<Named>, all: string[], kind: KindChoice): Phrase[] {
  const hashes = all.map((word) => hashText(word.endsWith("'s") ? word.slice(0, -2) : word));
  const found: Phrase[] = [];
  for (let start = 0; start < all.length; start++) {
    for (let end = start + 1, hash = 0; end <= all.length; end++) {
      hash = hashPair(hash, hashes[end - 1] as number);
      const { fullName: names, trigger: triggers, phraseStart } = index.lists(hash, kind);
      if (names || triggers) found.push({ start, end, names, triggers });
      if (!phraseStart) break;
    }
  }
  return found;
}

/** Whether words that spell a name are meant as one. The more they could be ordinary words, the more cue it takes. */
function isNaming(
  index: SearchIndex<Named>,
  text: string,
  all: string[],
  { start, end }: Phrase,
  doc: number,
): boolean {
  const run = all.slice(start, end);
  const [first = '', last = '', before = ''] = [run[0], run.at(-1), all[start - 1]];
  const verb = ARTICLES.includes(before) ? (all[start - 2] ?? '') : before;
  const isCalled = run.length === all.length || CALLS.includes(verb);
  if (NOUNS.includes(all[end] ?? '') || text.includes(`@${run.join('-')}`)) return true;
  // "Update the deploy skill" is about the skill, and does not call it.
  if (all[end] === 'skill') return isCalled || MEANS.includes(verb) || !verb;
  const isRole = ROLE.test(last);
  if (run.length === 1) {
    const term = termOf(first);
    const { anywhere, chatter } = index.model.usage(hashText(term));
    if (!isRole && (!term || anywhere + chatter > 0)) return false;
    return isCalled || ROLE_CALLS.includes(verb) || text.startsWith(`${first}:`) || text.startsWith(`${first},`);
  }
  const isSpelt = text.includes(run.join('-')) || text.includes(run.join('_'));
  if (isCalled || (isSpelt && (MEANS.includes(verb) || ROLE_CALLS.includes(verb)))) return true;
  const isTitle = isRole || run.some(isCjk) || index.record(doc).declared_name.includes(' ');
  // "I am a data engineer" describes a person.
  return isTitle && (isSpelt || (before !== 'a' && before !== 'an'));
}

/** Whether a name is spoken of with a denial close by, as in "the code-reviewer isn't needed", and not called on. */
function isDismissed(all: string[], { start, end }: Phrase): boolean {
  const verb = all[start - (ARTICLES.includes(all[start - 1] ?? '') ? 2 : 1)] ?? '';
  if ([CALLS, MEANS, ROLE_CALLS].some((verbs) => verbs.includes(verb))) return false;
  const near = [...all.slice(Math.max(0, start - 4), start), ...all.slice(end, end + 3)];
  return near.some((word) => word.endsWith("n't") || DENIALS.includes(word));
}

/** The documents that a prompt calls by name, those that it dismisses, and those whose trigger it holds. `all` is the words of `text`. */
export function findMentions(
  index: SearchIndex<Named>,
  text: string,
  all: string[],
  kind: KindChoice,
): Record<'named' | 'dismissed' | 'triggered', number[]> {
  const phrases = findPhrases(index, all, kind);
  if (phrases.length === 0) return { named: [], dismissed: [], triggered: [] };
  const naming = phrases.filter((phrase) => {
    const [doc] = index.docs(phrase.names);
    return doc !== undefined && isNaming(index, text.toLowerCase(), all, phrase, doc);
  });
  // "senior-code-reviewer" does not name "code-reviewer" too.
  const longest = naming.filter(
    (one) => !naming.some((other) => other !== one && other.start <= one.start && other.end >= one.end),
  );
  return {
    named: longest.flatMap((phrase) => (isDismissed(all, phrase) ? [] : index.docs(phrase.names))),
    dismissed: longest.flatMap((phrase) => (isDismissed(all, phrase) ? index.docs(phrase.names) : [])),
    triggered: phrases.flatMap(({ triggers }) => index.docs(triggers)),
  };
}

/** The documents that a ruled-out phrase names, or else those named for a subject that only this phrase brings up. */
export function findRuledOut(
  index: SearchIndex<Named>,
  phrase: string,
  asked: Map<number, unknown>,
  kind: KindChoice,
): number[] {
  const named = findPhrases(index, words(phrase), kind).flatMap(({ names }) => index.docs(names));
  const subjects = terms(phrase)
    .map((term) => hashText(term))
    .filter((term) => !asked.has(term) && index.model.usage(term).name < ROLE_SHARE);
  return [...named, ...subjects.flatMap((term) => index.docs(index.lists(term, kind).name))];
}

/** A longer prompt is more than any phrase in it. */
const MOST_CUED_TERMS = 6;
/** A type of file or a site that more public agents mention than this, such as JSON or GitHub, is no one's speciality. */
const SPECIAL_SHARE = 0.05;
/** Nor is it, if more than this many of the registry's own descriptions have it. */
const MOST_SPECIALISTS = 4;

/** The documents whose description quotes half or more of a short prompt, and those that are for one of its materials. */
export function findCued(index: SearchIndex<Named>, { words: all, materials }: Reading, kind: KindChoice): number[] {
  const telling = all.filter(termOf);
  const phrases = telling.length <= MOST_CUED_TERMS && all.length > 0 ? [all] : [];
  if (phrases.length > 0)
    for (let length = Math.max(2, Math.ceil(telling.length / 2)); length < telling.length; length++)
      for (let at = 0; at + length <= telling.length; at++) phrases.push(telling.slice(at, at + length));
  const specialists = materials.flatMap((material) => {
    const term = hashText(termOf(material));
    if (index.model.usage(term).anywhere > SPECIAL_SHARE) return [];
    const { name, description } = index.lists(term, kind);
    return index.docs(name ?? (index.frequency(description) <= MOST_SPECIALISTS ? description : []));
  });
  return [...phrases.flatMap((phrase) => index.docs(index.lists(cueKey(phrase), kind).cue)), ...specialists];
}
