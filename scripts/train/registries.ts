import type { IndexedAgent } from '../../lib/catalog/record.ts';
import { buildSegment } from '../../lib/search/build/segment-writer.ts';
import { type IndexParts, openIndex, type SearchIndex } from '../../lib/search/query/index-reader.ts';
import { terms } from '../../lib/search/text/tokens.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Case } from './data.ts';

/** All that training makes. */
export type Learnt = Pick<IndexParts<IndexedAgent>, 'model' | 'coefficients'>;

/** As much of a record as `suggest` reads, for a document that nothing hinders. */
export function plainRecord({ name, description, kind = 'agent' }: SearchDocument): IndexedAgent {
  return { id: name, kind, declared_name: name, summary: description.slice(0, 200), internal: {} } as IndexedAgent;
}

/** Each list of agents is indexed once for each set of tables. */
const segments = new WeakMap<Uint8Array, WeakMap<SearchDocument[], Uint8Array>>();

export function indexOf(agents: SearchDocument[], learnt: Learnt): SearchIndex {
  const built = segments.get(learnt.model) ?? new WeakMap();
  const segment = built.get(agents) ?? buildSegment(agents, learnt.model);
  segments.set(learnt.model, built.set(agents, segment));
  return openIndex({ ...learnt, segments: [segment], record: (doc) => plainRecord(agents[doc] as SearchDocument) });
}

/** A seeded source of numbers from 0 to 1 (Lehmer's), so that every run draws the same registries. */
export function randomFrom(seed: number): () => number {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function draw<Item>(items: Item[], count: number, random: () => number): Item[] {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed
    .sort((a, b) => a.key - b.key)
    .slice(0, count)
    .map(({ item }) => item);
}

/** An agent as a newcomer writes one: a sentence of description and a line of prompt. */
export function shortened(agent: SearchDocument): SearchDocument {
  const sentence = (text: string): string => /^.{20,200}?(?:\. |$)/m.exec(text)?.[0] ?? text.slice(0, 200);
  return { name: agent.name, description: sentence(agent.description), examples: '', body: sentence(agent.body) };
}

/** Terms of names that say what an agent is, and not what it is for. */
const ROLES = new Set(terms('engineer developer expert specialist pro architect manager master analyst agent'));

/**
 * Labels name one collection's agents. Among several collections, another's agent for the same subject is right too:
 * one whose name holds every word of the label but the role, as "terraform-expert" does for "terraform-engineer".
 */
export function withTwins(cases: Case[], agents: SearchDocument[]): Case[] {
  const names = agents.map(({ name }) => ({ name, own: terms(name) }));
  return cases.map((labelled) => {
    const subjects = labelled.expect.map((name) => terms(name).filter((term) => !ROLES.has(term)));
    const twins = names.filter(({ own }) =>
      subjects.some((all) => all.length > 0 && all.every((term) => own.includes(term))),
    );
    return { ...labelled, expect: [...new Set([...labelled.expect, ...twins.map(({ name }) => name)])] };
  });
}
