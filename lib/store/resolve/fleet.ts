import { join } from 'node:path';
import type { AgentDefinition } from '../../agent/definition.ts';
import { slugify } from '../../agent/ids.ts';
import type { Metadata } from '../../agent/metadata.ts';
import type { Indexed } from '../../agent/record.ts';
import { homeKey } from '../../platform/paths.ts';
import { compareText } from '../../platform/text.ts';
import { pickKeywords } from '../../search/build/keywords.ts';
import type { Store } from '../home/home.ts';
import type { Entry } from '../home/manifest.ts';
import { definitionOf } from '../home/parse-file.ts';
import type { SourceState } from '../sync/sync.ts';
import type { Session } from '../transaction.ts';
import { applySettings } from './apply-settings.ts';
import { BUNDLED_SOURCE, bundledAgents, bundledDir } from './bundled.ts';
import { describe, listedAs, rankOf, searchDocument, uidOf } from './describe.ts';
import { assignNames, type Claimant, type Reserved } from './naming.ts';

/** An agent with all that is known of it. */
export interface Member extends Claimant {
  definition: AgentDefinition;
  /** The file's, with the user's overrides. */
  metadata: Metadata;
}

export interface Held extends Member {
  entry: Entry;
  store: Store;
  source?: SourceState;
}

/** The agents that show from one folder: the user's, the project's, enabled plugins' and the bundled ones. */
export interface Fleet {
  members: Member[];
  /** Those of them that a home holds. */
  held: Held[];
  reserved: Reserved;
  /** Settings that name no agent, and files in a home that no longer read as agents. */
  strays: string[];
  unreadable: string[];
}

/** The names of agents that Claude Code loads and we do not manage. */
export function reservedNames(sources: SourceState[]): Reserved {
  const reserved: Reserved = new Map();
  for (const { upstream, unregistered } of sources) {
    const rank = rankOf(upstream.kind === 'plugin' ? 'plugin' : upstream.scope, upstream.id);
    for (const { file, definition } of unregistered) {
      const name = definition.clientFault ? undefined : listedAs(upstream, file.key, definition)?.name;
      if (name) reserved.set(name, Math.min(rank, reserved.get(name) ?? rank));
    }
  }
  return reserved;
}

const keywordsOf = new WeakMap<Entry, string[]>();

/** One home's agents, not yet named. Nothing in them depends on the other home. */
export function heldIn(store: Store, session: Session, unreadable: string[] = []): Held[] {
  const sources = new Map(
    session.sources.filter((state) => state.store === store).map((state) => [state.upstream.id, state]),
  );
  const entries = store.live().sort((a, b) => compareText(a.path, b.path));
  const [folder, home] = [join(store.dir, 'agents'), homeKey(session.place, store.scope)];
  const held = entries.flatMap((entry): Held | [] => {
    const content = store.contents.get(entry.path);
    const result = content && definitionOf(content, entry.key, entry.format, true);
    if (!content || !result?.ok) {
      if (result && !result.ok) unreadable.push(`${join(folder, entry.path)}: ${result.cause}`);
      return [];
    }
    const definition = result.agent;
    const source = sources.get(entry.source);
    const isPlugin = store.scope === 'user' && entry.source.startsWith('plugin:');
    const subject = {
      entry,
      definition,
      bytes: content.bytes,
      folder,
      uid: uidOf(home, entry.path),
      upstream: source?.upstream,
    };
    const agent = describe({ ...subject, scope: isPlugin ? 'plugin' : store.scope });
    if (source?.originals.has(entry)) agent.internal.listed = listedAs(source.upstream, entry.key, definition);
    const plugin = source?.upstream.namespace ?? entry.source.slice('plugin:'.length).replace(/@[^@]*$/, '');
    const namespace = isPlugin ? (slugify(plugin) ?? 'plugin') : undefined;
    return { agent, definition, metadata: definition.metadata, entry, store, source, namespace };
  });
  if (!held.every(({ entry }) => keywordsOf.has(entry))) {
    const keywords = pickKeywords(held.map(({ definition }) => searchDocument(definition)));
    for (const [at, { entry }] of held.entries()) keywordsOf.set(entry, keywords[at] ?? []);
  }
  for (const { agent, entry } of held) agent.keywords = keywordsOf.get(entry) ?? [];
  return held;
}

function bundledMembers(session: Session, held: Held[]): Member[] {
  const found = bundledAgents(session.place, new Set(held.map(({ entry }) => entry.hash)), session.watch);
  const keywords = pickKeywords(found.map(({ definition }) => searchDocument(definition)));
  return found.map(({ file: { key }, definition, bytes, hash, format }, at) => {
    const entry = { path: key, key, source: BUNDLED_SOURCE, mode: 'bundled', format, hash } as const;
    const agent = describe({
      entry,
      definition,
      bytes,
      scope: 'package',
      folder: bundledDir(session.place),
      uid: uidOf(BUNDLED_SOURCE, key),
    });
    return { agent: { ...agent, keywords: keywords[at] ?? [] }, definition, metadata: definition.metadata };
  });
}

export function agentsOf(members: Claimant[]): Indexed[] {
  return members.map(({ agent }) => agent);
}

export function assembleFleet(session: Session): Fleet {
  const unreadable: string[] = [];
  // A plugin that is not enabled here has no source in this session, and its agents do not show.
  const held = session.stores
    .flatMap((store) => heldIn(store, session, unreadable))
    .filter(({ agent, source }) => agent.scope !== 'plugin' || source);
  const members = [...held, ...bundledMembers(session, held)];
  const reserved = reservedNames(session.sources);
  assignNames(members, reserved);
  members.sort((a, b) => a.agent.internal.rank - b.agent.internal.rank || compareText(a.agent.id, b.agent.id));
  return { members, held, reserved, strays: applySettings(members, session), unreadable };
}
