import { buildIndex } from '../../lib/search/build/index-writer.ts';
import type { Model } from '../../lib/search/build/model.ts';
import { openIndex, type SearchIndex } from '../../lib/search/query/index-reader.ts';
import { terms } from '../../lib/search/text/tokens.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Case, Data } from './data.ts';

export function indexOf(agents: SearchDocument[], model?: Model): SearchIndex {
  return openIndex(buildIndex(agents, { header: '', payloads: [] }, model));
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

/** VoltAgent's agents as the set has them, then those of every other collection. */
export function allAgents(data: Data): SearchDocument[] {
  const others = [...data.collections].flatMap(([name, agents]) => (name.startsWith('VoltAgent') ? [] : agents));
  return [...(data.sets[0]?.agents ?? []), ...others];
}

/** Grows a list to `size` with numbered copies. */
export function cloned(agents: SearchDocument[], size: number): SearchDocument[] {
  return Array.from({ length: size }, (_, i) => {
    const agent = agents[i % agents.length] as SearchDocument;
    return i < agents.length ? agent : { ...agent, name: `${agent.name}-${Math.floor(i / agents.length)}` };
  });
}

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
