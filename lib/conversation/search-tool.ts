import type { Wording } from '../catalog/entry.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import { checkQuery } from '../governance/discovery.ts';
import { judge } from '../search/query/judgement.ts';
import { Ranking } from '../search/query/rank.ts';
import type { Offer } from './offer.ts';
import { lineOf } from './suggestion.ts';

const RESULTS = 5;
const LINE_CHARS = 300;
const NO_MATCH = 'Nothing matches. Try the words that a description would use, in its language.';

/** The ranking goes by declared names, which namesakes share and the client's name may not resemble. */
function called(name: string, { search }: Offer['index'], wording: Wording): IndexedAgent[] {
  const docs = Array.from({ length: search.size }, (_, doc) => doc).filter((doc) => !search.deleted.has(doc));
  return docs
    .map((doc) => search.record(doc))
    .filter((record) => [record.id, record.internal.listed?.name, wording.nameOf(record)].includes(name));
}

/** The best few agents and skills that a conversation can call. Unlike a suggestion, it leaves out only the disabled and the denied. */
export function searchText({ index, has }: Offer, query: string, wording: Wording, now: Date): string {
  if (!query.trim()) return 'The query is empty.';
  checkQuery(query);
  const { skills, threshold } = index.header.settings;
  const accept = (record: IndexedAgent): boolean =>
    has(record) && !record.excluded && !record.internal.denied && (skills || record.kind === 'agent');
  const ranking = new Ranking(index.search, query, skills ? 'all' : 'agent');
  const ranked = judge(index.search, ranking, { threshold, now, limit: RESULTS, accept }).found;
  const named = called(query.trim(), index, wording).filter(accept);
  const isNamed = ({ internal }: IndexedAgent): boolean => named.some((one) => one.internal.uid === internal.uid);
  const found = [...named.map((agent) => ({ agent, score: 1 })), ...ranked.filter(({ agent }) => !isNamed(agent))];
  const lines = [...Map.groupBy(found.slice(0, RESULTS), ({ agent }) => agent.kind)].flatMap(([kind, group]) => [
    wording.headings[kind],
    ...group.map((one) => lineOf(one, wording, LINE_CHARS + (wording.suffixOf?.(one.agent).length ?? 0))),
  ]);
  return lines.length > 0
    ? [...lines, 'A score is a confidence; under 0.5, judge by the summary.'].join('\n')
    : NO_MATCH;
}
