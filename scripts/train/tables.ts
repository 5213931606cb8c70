import type { Learnt } from '../../lib/search/build/model.ts';
import { Vocabulary } from '../../lib/search/build/vocabulary.ts';
import { terms } from '../../lib/search/text/tokens.ts';
import { isCjk } from '../../lib/search/text/words.ts';
import type { Case, Data } from './data.ts';

/** VoltAgent's agents are the main test set, so nothing is learnt from them. */
const HELD_OUT = /^VoltAgent/;
const LEAST_USERS = 5;
const LEAST_CJK_USERS = 8;
/** A subject is in the names of at least this many agents. In more than the most it is a role, like "engineer". */
const SUBJECT_NAMES = { least: 1, most: 25 };
const DESCRIBED_SHARE = 0.25;
const LEAST_STRENGTH = 0.25;
const RELATED_KEPT = 25;
/** A term's usual strength in an agent that uses it, on the scale of `count / (count + 1)`. */
const USUAL_STRENGTH = 0.6;
const TURN_CHARS = 600;
const LINE_CHARS = 110;

interface Agent {
  name: Set<string>;
  head: Set<string>;
  body: Map<string, number>;
  /** Agents in Chinese or Japanese are few, so their CJK terms are counted as if all were. */
  cjk: boolean;
}

function readAgents(data: Data): Agent[] {
  const vocabulary = new Vocabulary();
  const read = (text: string): string[] => vocabulary.read(text).map((id) => vocabulary.terms[id] ?? '');
  const documents = [...data.collections].flatMap(([name, agents]) => (HELD_OUT.test(name) ? [] : agents));
  return documents.map((document) => {
    const body = new Map<string, number>();
    for (const term of read(document.body)) body.set(term, (body.get(term) ?? 0) + 1);
    const [name, description] = [read(document.name), read(document.description)];
    return { name: new Set(name), head: new Set([...name, ...description]), body, cjk: description.some(isCjk) };
  });
}

function count(sets: Iterable<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const set of sets) for (const term of new Set(set)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** Sorted rows, joined by commas into lines. */
function lines(rows: string[]): string[] {
  const packed: string[] = [];
  for (const row of rows.sort()) {
    if (packed.length > 0 && `${packed.at(-1)},${row}`.length <= LINE_CHARS) packed.push(`${packed.pop()},${row}`);
    else packed.push(row);
  }
  return packed;
}

/** The terms that agents for a subject use far more than others do, by their share of the KL divergence. */
function relatedTo(subject: string, agents: Agent[], users: Map<string, number>): string[] {
  const own = agents.filter(({ head }) => head.has(subject));
  const sums = new Map<string, number>();
  let total = 1;
  for (const { name, body } of own) {
    const share = name.has(subject) ? 1 : DESCRIBED_SHARE;
    total += share;
    for (const [term, times] of body) sums.set(term, (sums.get(term) ?? 0) + (share * times) / (times + 1));
  }
  const witnesses = count(own.map(({ body }) => body.keys()));
  const strengths = [...sums].flatMap(([term, sum]) => {
    const usual = ((users.get(term) ?? 1) / agents.length) * USUAL_STRENGTH;
    const strength = (sum / total) * Math.log(sum / total / usual);
    return term !== subject && (witnesses.get(term) ?? 0) > 1 && strength > LEAST_STRENGTH ? { term, strength } : [];
  });
  return strengths
    .sort((a, b) => b.strength - a.strength)
    .slice(0, RELATED_KEPT)
    .map(({ term }) => term);
}

/** Word statistics of the public collections. They use no label. */
export function learnUsage(data: Data): Pick<Learnt, 'agents' | 'usage' | 'related'> {
  const agents = readAgents(data);
  const english = agents.filter(({ cjk }) => !cjk);
  const users = count(agents.map(({ head, body }) => [...head, ...body.keys()]));
  const heads = count(agents.map(({ head }) => head));
  const names = count(agents.map(({ name }) => name));
  const usage = [...users].flatMap(([term, found]) => {
    if (found < (isCjk(term) ? LEAST_CJK_USERS : LEAST_USERS)) return [];
    const scale = isCjk(term) ? agents.length / (agents.length - english.length) : 1;
    const cells = [found, heads.get(term) ?? 0, names.get(term) ?? 0].map((cell) => Math.round(cell * scale));
    return [term, ...cells.filter(Boolean)].join(' ');
  });
  const related = [...names].flatMap(([subject, found]) => {
    if (found < SUBJECT_NAMES.least || found > SUBJECT_NAMES.most || isCjk(subject)) return [];
    const relatives = relatedTo(subject, english, users);
    return relatives.length > 0 ? [subject, ...relatives].join(' ') : [];
  });
  return { agents: agents.length, usage: lines(usage), related: lines(related) };
}

/** How common each term is in turns that need no agent. One repository's own jargon says nothing of others. */
export function learnChatter(cases: Case[]): string[] {
  const turns = cases.filter(({ expect }) => expect.length === 0);
  const termsOf = ({ prompt }: Case): string[] => terms(prompt.slice(0, TURN_CHARS));
  const sources = count(
    [...Map.groupBy(turns, ({ repo }, i) => repo ?? i).values()].map((own) => own.flatMap(termsOf)),
  );
  const shared = [...count(turns.map(termsOf))].filter(([term]) => (sources.get(term) ?? 0) > 1);
  return lines(shared.map(([term, found]) => `${term} ${Math.round((found * 1000) / turns.length)}`));
}
