import { packArrays } from '../../lib/search/binary.ts';
import { Analyser } from '../../lib/search/build/analyse.ts';
import { hashTable } from '../../lib/search/hash.ts';
import { SHARE_UNIT, type UsageTables } from '../../lib/search/model/model.ts';
import { isCjk, words } from '../../lib/search/text/words.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Data, isNone } from './data.ts';
import { draw, randomFrom } from './registries.ts';

/** No collection counts for more agents than this, so that none's own jargon passes for common. */
const MOST_PER_COLLECTION = 150;
const MOST_PER_SET = 40;
const LEAST_USERS = 3;

const analyser = new Analyser();
const analysed = new WeakMap<SearchDocument, ReturnType<Analyser['textFields']>>();

/** In how many of the lists each member is. */
export function countIn<Member>(lists: Iterable<Member>[]): Map<Member, number> {
  const counts = new Map<Member, number>();
  for (const list of lists) for (const member of new Set(list)) counts.set(member, (counts.get(member) ?? 0) + 1);
  return counts;
}

/** The share of the lists that have a term, taken in the language where it is highest. */
function sharesIn(languages: number[][][]): (term: number) => number {
  const counts = languages.map((lists) => countIn(lists));
  return (term) =>
    Math.max(...counts.map((count, at) => (count.get(term) ?? 0) / Math.max(100, languages[at]?.length ?? 0)));
}

/** A sample of public agents and skills. */
function publicAgents(data: Data): SearchDocument[] {
  const random = randomFrom(1);
  // Real turns are judged against VoltAgent's agents, so no word is counted in those.
  return [
    ...[...data.collections].flatMap(([name, agents]) =>
      name.startsWith('VoltAgent') ? [] : draw(agents, MOST_PER_COLLECTION, random),
    ),
    ...data.moreSets.flatMap(({ agents }) => draw(agents, MOST_PER_SET, random)),
  ];
}

/** How common each term is among public agents, and in turns that need none. */
export function learnUsage(data: Data): Uint8Array {
  const documents = publicAgents(data);
  const isMostlyCjk = ({ description }: SearchDocument): boolean =>
    words(description).filter(isCjk).length * 2 > words(description).length;
  const languages = [...Map.groupBy(documents, isMostlyCjk).values()].map((group) =>
    group.map((document) => {
      if (!analysed.has(document)) analysed.set(document, analyser.textFields(document));
      const { name, description, body } = analysed.get(document) as ReturnType<Analyser['textFields']>;
      return { name, head: [...name, ...description], anywhere: [...name, ...description, ...body] };
    }),
  );
  const chatter = [...data.turns, ...data.written].filter(isNone).map(({ prompt }) => analyser.terms(prompt));
  const columns = [
    ...(['anywhere', 'head', 'name'] as const).map((part) =>
      sharesIn(languages.map((group) => group.map((one) => one[part]))),
    ),
    sharesIn([chatter]),
  ];
  const users = countIn([...languages.flat().map(({ anywhere }) => anywhere), ...chatter]);
  const keys = Uint32Array.from([...users].flatMap(([term, count]) => (count >= LEAST_USERS ? term : []))).sort();
  const shares = Uint16Array.from(
    [...keys].flatMap((term) => columns.map((share) => Math.round(share(term) / SHARE_UNIT))),
  );
  return packArrays<UsageTables>({ ...hashTable(keys), shares });
}
