import { qualifiedIds, slugify } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import { compareText } from '../../platform/text.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { ResolvedAgent, StoredAgent } from './resolved-agent.ts';

/** Names in use outside the registry, with the rank of whoever has them. */
export type Reserved = Map<string, number>;

type Member = ResolvedAgent & Partial<StoredAgent>;

const byNumbers = new Intl.Collator('en', { numeric: true }).compare;

/** Orders versions that were moved from one path, newest first. A later one is stored as `x-2.md`, then `x-3.md`. */
export function newestFirst(a: ManifestEntry, b: ManifestEntry): number {
  const byTime = (b.original?.modified_ms ?? 0) - (a.original?.modified_ms ?? 0);
  return byTime || b.path.length - a.path.length || byNumbers(b.path, a.path);
}

/** Whether Claude Code would load its file under this name, were the file in its place and alone. */
function loadsAs({ agent: { internal, declared_name } }: Member, name: string): boolean {
  return internal.listingBytes > 0 && (internal.listed?.name ?? declared_name) === name;
}

/**
 * Claude Code's rule for files of one name: the higher scope wins, and within a folder the last path. A file that is
 * there comes before a moved one, whose generated file sorts first.
 */
function clientOrder({ agent: a, entry: first }: Member, { agent: b, entry: second }: Member): number {
  return (
    a.internal.rank - b.internal.rank ||
    Number(!a.internal.listed) - Number(!b.internal.listed) ||
    compareText(b.internal.key, a.internal.key) ||
    (first && second ? newestFirst(first, second) : 0)
  );
}

/** The best-ranked, unless several rank alike. One that is really called `code-reviewer` beats a `Code Reviewer`. */
function soleBest(group: Member[]): Member | undefined {
  const rank = ({ agent }: Member): number =>
    agent.internal.rank + (agent.declared_name === agent.internal.slug ? 0 : 2 ** -20);
  const [first, second] = group.toSorted((a, b) => rank(a) - rank(b));
  return first && (!second || rank(first) < rank(second)) ? first : undefined;
}

/** Who has a name: the one that the client would run, or where it would run none, the sole best. */
function holderOf(name: string, group: Member[]): Member | undefined {
  if (group.length === 1) return group[0];
  return group.filter((member) => loadsAs(member, name)).sort(clientOrder)[0] ?? soleBest(group);
}

/** Whether the name is that of a built-in or an unregistered agent, which Claude Code would run in place of ours. */
function isReserved(name: string, member: Member, reserved: Reserved): boolean {
  const { rank } = member.agent.internal;
  if (!loadsAs(member, name)) return host.builtInAgents.includes(name) || reserved.has(name);
  return (reserved.get(name) ?? Number.POSITIVE_INFINITY) <= rank;
}

/** Of the files in one source that share a name the client loads only one. The others neither are listed nor cost. */
function dropUnloaded(members: Member[], reserved: Reserved): void {
  const loadable = members.filter(({ agent }) => agent.internal.listingBytes > 0);
  const placeOf = ({ agent: { source, declared_name, internal } }: Member): string =>
    `${source} ${internal.rank} ${internal.listed?.name ?? declared_name}`;
  for (const group of Map.groupBy(loadable, placeOf).values()) {
    if (group.length === 1 && reserved.size === 0) continue;
    const [loaded, ...others] = group.sort(clientOrder);
    for (const { agent } of others) Object.assign(agent.internal, { listed: undefined, listingBytes: 0 });
    const { listed, rank, key = '' } = loaded?.agent.internal ?? {};
    if (!listed || reserved.get(listed.name) !== rank) continue;
    // An unregistered file of the same source has the name too, and it also loses to a later path.
    const rivals = loaded?.source?.unregistered.filter(({ definition }) => definition.name === loaded.definition.name);
    if (rivals?.length && rivals.every(({ file }) => file.key < key)) reserved.delete(listed.name);
  }
}

/** Ids for agents that no single word tells apart. */
function longerIds(agent: IndexedAgent): string[] {
  const { key, slug } = agent.internal;
  const path = key.replace(/\.\w+$/, '');
  const qualifiers = [agent.mode === 'move' ? 'moved' : '', path, `${agent.source}/${path}`].map(slugify);
  return qualifiers.filter((part) => part && part !== slug).map((part) => `${part}:${slug}`);
}

/**
 * Gives each of these agents, which lost one name, the first qualified id that fits no other of them, nor a `rival`.
 * Where there is none, the scope is numbered.
 */
export function qualify(agents: IndexedAgent[], taken: Set<string>, rivals: IndexedAgent[] = []): void {
  const options = [...agents, ...rivals].map((agent) => [...new Set([...qualifiedIds(agent), ...longerIds(agent)])]);
  const demand = Map.groupBy(options.flat(), (option) => option);
  let number = 1;
  for (const [at, agent] of agents.entries()) {
    let id = options[at]?.find((option) => demand.get(option)?.length === 1 && !taken.has(option));
    while (!id || taken.has(id)) id = `${agent.scope}-${++number}:${agent.internal.slug}`;
    agent.id = id;
    taken.add(id);
  }
}

/**
 * Gives the bare id to `winner`, and a qualified one to the rest of its group. Qualified ids are shared out by rank
 * alone, so that one in a user's settings keeps its meaning whoever has the bare id. The winner keeps its own as an alias.
 */
function shareOut(id: string, group: Member[], winner: Member | undefined, taken: Set<string>): void {
  const best = soleBest(group);
  const others = group.filter((member) => member !== best).map(({ agent }) => agent);
  qualify(others, taken);
  if (best && best !== winner) qualify([best.agent], taken, others);
  if (!winner) return;
  const { agent } = winner;
  if (winner !== best) agent.internal.aliases = [...(agent.internal.aliases ?? []), agent.id];
  agent.id = id;
}

/**
 * Gives each agent a unique `id` and `name`. The bare name goes to the agent that Claude Code would run. Among agents
 * that it would not load and that rank alike none gets it, so that it lists the choices instead of picking one by luck.
 * A name that turns out to be ours is taken out of `reserved`.
 */
export function assignNames(members: Member[], reserved: Reserved): void {
  dropUnloaded(members, reserved);
  const wanted = ({ agent, namespace }: Member): string => (namespace ? `${namespace}:` : '') + agent.internal.slug;
  const taken = new Set([...members.map(wanted), ...reserved.keys()]);
  for (const [id, group] of Map.groupBy(members, wanted)) {
    const holder = holderOf(id, group);
    shareOut(id, group, holder && !isReserved(id, holder, reserved) ? holder : undefined, taken);
  }

  for (const { agent } of members) agent.name = agent.id;
  const plain = members.filter(({ namespace }) => !namespace);
  for (const [name, group] of Map.groupBy(plain, ({ agent }) => agent.declared_name)) {
    const holder = taken.has(name) ? undefined : holderOf(name, group);
    if (holder && !isReserved(name, holder, reserved)) holder.agent.name = name;
  }
}
