import type { IndexedAgent } from '../catalog/record.ts';
import { compareText, plainLine } from '../platform/text.ts';
import { findNearDuplicates } from '../search/query/duplicates.ts';
import { searchDocument } from '../store/resolve/describe.ts';
import type { ResolvedAgent } from '../store/resolve/resolved-agent.ts';

/** From the surest to the least sure. */
export const LIKENESSES = ['same_content', 'same_name', 'similar'] as const;
export type Likeness = (typeof LIKENESSES)[number];

/** Agents, or skills, of which one may be enough. One agent can be in several sets. */
export interface DuplicateSet {
  likeness: Likeness;
  members: IndexedAgent[];
}

/** A shorter prompt, such as "Follow the description", says nothing of what an agent is for. */
const LEAST_BODY_CHARS = 200;

/** The name without a plugin's prefix, so that two plugins' `reviewer` count as a repeat. */
export function bareName({ kind, id, scope, internal, declared_name }: IndexedAgent): string {
  if (kind === 'agent') return internal.slug;
  const name = internal.listed?.name ?? (scope === 'plugin' ? id : declared_name);
  return scope === 'plugin' ? name.slice(name.indexOf(':') + 1) : name;
}

/** Where it came from, as a user would say: a marketplace, an added source, or a folder in `agents/`. */
export function collectionOf({ kind, source, scope, internal }: IndexedAgent): string {
  if (scope === 'plugin') return plainLine(source.replace(/^plugin:|@skills-dir|#\w+$/g, '').replace(/^.*@/, ''));
  if (source !== scope) return plainLine(source.replace(/^import:(.*)-[0-9a-f]{4}$/, '$1').replace(/^\w+:/, ''));
  const [folder = '', ...below] = internal.key.split('/');
  if (kind === 'skill' || below.length === 0) return scope;
  return plainLine(scope === 'project' ? `project/${folder}` : folder);
}

function contentKey({ agent, definition: { body, description } }: ResolvedAgent): string {
  const text = body.length >= LEAST_BODY_CHARS ? body : `${description}\n${body}`;
  // The same prompt with other tools is another agent.
  return `${Bun.hash(text)} ${agent.tools?.toSorted()}`;
}

function similarGroups(members: ResolvedAgent[]): ResolvedAgent[][] {
  const pairs = findNearDuplicates(members.map(({ definition }) => searchDocument(definition)));
  return [...Map.groupBy(pairs, ({ a }) => a)].map(([first, others]) =>
    [first, ...others.map(({ b }) => b)].flatMap((at) => members[at] ?? []),
  );
}

function setsOfOneKind(members: ResolvedAgent[], withSimilar: boolean): DuplicateSet[] {
  const contents = new Map(members.map((member) => [member, contentKey(member)]));
  const contentOf = (member: ResolvedAgent): unknown => contents.get(member);
  const nameOf = ({ agent }: ResolvedAgent): unknown => bareName(agent).toLowerCase();
  const differIn = (key: typeof nameOf) => (group: ResolvedAgent[]) => new Set(group.map(key)).size > 1;
  // A group that a surer likeness already covers is not reported twice.
  const groups: Record<Likeness, ResolvedAgent[][]> = {
    same_content: [...Map.groupBy(members, contentOf).values()].filter((group) => group.length > 1),
    same_name: [...Map.groupBy(members, nameOf).values()].filter(differIn(contentOf)),
    similar: withSimilar ? similarGroups(members).filter(differIn(contentOf)).filter(differIn(nameOf)) : [],
  };
  return LIKENESSES.flatMap((likeness) =>
    groups[likeness].map((group) => ({ likeness, members: group.map(({ agent }) => agent) })),
  );
}

/** The user's own agents or skills that are still on offer. The starters are not theirs to tidy. */
export function isOnOffer({ excluded, scope, internal }: IndexedAgent): boolean {
  return !excluded && !internal.denied && scope !== 'package';
}

/** By hashing, in time linear in the number of members. An agent never duplicates a skill. */
function findSets(members: ResolvedAgent[], withSimilar: boolean): DuplicateSet[] {
  const offered = members.filter(({ agent }) => isOnOffer(agent));
  const byKind = Map.groupBy(offered, ({ agent }) => agent.kind);
  return [...byKind.values()].flatMap((ofKind) => setsOfOneKind(ofKind, withSimilar));
}

/** Only the sets of one name or content, which are the quickest to find. */
export const findRepeats = (members: ResolvedAgent[]): DuplicateSet[] => findSets(members, false);

/** Every set, each with its most used member first, or else the one that Claude Code lists. */
export function findDuplicates(members: ResolvedAgent[], uses: (agent: IndexedAgent) => number): DuplicateSet[] {
  const bestFirst = (a: IndexedAgent, b: IndexedAgent): number =>
    uses(b) - uses(a) ||
    Math.sign(b.internal.listingBytes) - Math.sign(a.internal.listingBytes) ||
    a.internal.rank - b.internal.rank ||
    compareText(a.id, b.id);
  return findSets(members, true).map((set) => ({ ...set, members: set.members.sort(bestFirst) }));
}
