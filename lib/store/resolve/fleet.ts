import { slugify } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { compareText } from '../../platform/text.ts';
import type { Home } from '../home/home.ts';
import { definitionOf } from '../home/parse-file.ts';
import type { Transaction } from '../transaction.ts';
import { applySettings } from './apply-settings.ts';
import { BUNDLED_SOURCE, bundledAgents, bundledDir } from './bundled.ts';
import { describe, listedAs, rankOf, uidOf } from './describe.ts';
import { reservedNames } from './listing.ts';
import { assignNames, type Reserved } from './naming.ts';
import type { ResolvedAgent, StoredAgent } from './resolved-agent.ts';
import { resolveSkills } from './skills.ts';

/** The agents that show from one folder: the user's, the project's, enabled plugins' and the bundled ones. */
export interface Fleet {
  members: ResolvedAgent[];
  /** Those of them that a home holds. */
  stored: StoredAgent[];
  /** The skills and slash commands that show there. They are no members. */
  skills: ResolvedAgent[];
  /** Skill files that could not be read, each with its cause. */
  skippedSkills: string[];
  reserved: Reserved;
  /** Settings that name no agent, and files in a home that no longer read as agents. */
  strays: string[];
  unreadable: string[];
}

/** One home's agents, not yet named. Nothing in them depends on another home. */
export interface HomeAgents {
  stored: StoredAgent[];
  /** Files that no longer read as agents, each with its cause. */
  unreadable: string[];
}

export function agentsIn(home: Home, transaction: Transaction): HomeAgents {
  const unreadable: string[] = [];
  const sources = new Map(
    transaction.sources.filter((state) => state.home === home).map((state) => [state.upstream.id, state]),
  );
  const entries = home.live().sort((a, b) => compareText(a.path, b.path));
  const stored = entries.flatMap((entry): StoredAgent | [] => {
    const source = sources.get(entry.source);
    const original = entry.mode === 'copy' ? source?.originals.get(entry) : undefined;
    const content = original ?? home.contents.get(entry);
    const result = content && definitionOf(content, entry.key, entry.format, true);
    if (!content || !result?.ok) {
      if (result && !result.ok) unreadable.push(`${home.fileOf(entry)}: ${result.cause}`);
      return [];
    }
    const [definition, upstream] = [result.agent, source?.upstream];
    const namespace = upstream?.namespace && (slugify(upstream.namespace) ?? 'plugin');
    const scope = namespace ? 'plugin' : home.scope;
    const agent = describe({
      entry,
      definition,
      content,
      scope,
      folder: '',
      uid: uidOf(home.key, entry.path),
      upstream,
    });
    // A fetched source's files are nowhere on this machine.
    agent.path = original && upstream?.root ? original.file.path : home.fileOf(entry);
    if (namespace) agent.mode = 'in-place';
    // Only a file that is read unchanged from the disk has a signature.
    if (original && upstream?.root && !original.file.read.signature) agent.internal.snapshot = home.fileOf(entry);
    agent.internal.rank = rankOf(scope, entry.source, home.distance);
    if (original && upstream) agent.internal.listed = listedAs(upstream, entry.key, definition);
    return { agent, definition, metadata: definition.metadata, entry, content, home, source, namespace };
  });
  return { stored, unreadable };
}

/** Copies of one home's agents, named as if there were no other home. So they read the same from every project. */
export function namedAlone(
  home: Home,
  transaction: Transaction,
  members = agentsIn(home, transaction).stored,
): StoredAgent[] {
  const stored = members.map((member) => ({
    ...member,
    agent: { ...member.agent, internal: { ...member.agent.internal } },
  }));
  const own = transaction.sources.filter((source) => source.home === home && source.upstream.isAgentsFolder);
  assignNames(stored, reservedNames(own));
  return stored;
}

function resolveBundled(transaction: Transaction, stored: StoredAgent[]): ResolvedAgent[] {
  const parsed = bundledAgents(transaction, new Set(stored.map(({ entry }) => entry.hash)));
  return parsed.map((content) => {
    const { definition, hash, format } = content;
    const { key } = content.file;
    const entry = { path: key, key, source: BUNDLED_SOURCE, mode: 'bundled', format, hash } as const;
    const agent = describe({
      entry,
      definition,
      content,
      scope: 'package',
      folder: bundledDir(transaction.context),
      uid: uidOf(BUNDLED_SOURCE, key),
    });
    return { agent, definition, metadata: definition.metadata };
  });
}

export function agentsOf(members: ResolvedAgent[]): IndexedAgent[] {
  return members.map(({ agent }) => agent);
}

/** Names and settles the records in `homes`, which the caller can pass if it has them already. */
export function assembleFleet(
  transaction: Transaction,
  homes = transaction.homes.map((home) => agentsIn(home, transaction)),
): Fleet {
  const unreadable = homes.flatMap((home) => home.unreadable);
  const stored = homes.flatMap((home) => home.stored);
  const members = [...stored, ...resolveBundled(transaction, stored)];
  const reserved = reservedNames(transaction.sources);
  assignNames(members, reserved);
  members.sort((a, b) => a.agent.internal.rank - b.agent.internal.rank || compareText(a.agent.id, b.agent.id));
  const { skills, skipped: skippedSkills } = resolveSkills(transaction);
  const strays = applySettings([...members, ...skills], transaction);
  return { members, stored, skills, skippedSkills, reserved, strays, unreadable };
}
