import { briefDescription } from '../../catalog/brief.ts';
import type { AgentDefinition } from '../../catalog/definition.ts';
import { slugInAnyScript, slugify, stemOf } from '../../catalog/ids.ts';
import type { IndexedAgent, Listed, Mode, Scope } from '../../catalog/record.ts';
import type { Upstream } from '../../catalog/upstream.ts';
import { hostFiles } from '../../clients/clients.ts';
import { decode } from '../../platform/decode.ts';
import { digest } from '../../platform/paths.ts';
import { estimateTokens, plainLine } from '../../platform/text.ts';
import { pickKeywords } from '../../search/build/keywords.ts';
import { subjectOf } from '../../search/situation/stack.ts';
import { saysWhenToAct } from '../../search/situational/situational.ts';
import type { SearchDocument } from '../../search/types.ts';
import type { Content } from '../home/content.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { requestBytes } from './totals.ts';

export const NO_CATEGORY = 'general';

/** Who wins a name. Within a scope, Claude Code's own folder beats every other source. */
const RANKS: Record<Scope, number> = { project: 0, user: 2, plugin: 4, package: 6 };

/** `distance` counts a project's folders upwards: the nearer wins, and all of them still beat the user's. */
export function rankOf(scope: Scope, source: string, distance = 0): number {
  return RANKS[scope] + (source === scope ? 0 : 1) + distance / 1024;
}

/** The innermost folder that says something. */
export function categoryOf(key: string, fallback = NO_CATEGORY): string {
  const folders = key.split('/').slice(0, -1);
  return plainLine(folders.findLast((folder) => !/^(\.|agents?$|subagents$)/i.test(folder)) ?? '') || fallback;
}

/** The category of a source's agents that sit in no folder. */
export function defaultCategory(upstream: Upstream | undefined): string {
  if (!upstream || upstream.isAgentsFolder || upstream.isImport) return NO_CATEGORY;
  return plainLine(upstream.namespace ?? upstream.id.replace(/^project-|-agent$/g, ''));
}

/** How Claude Code lists a file of this source, if it reads that source at all. */
export function listedAs(upstream: Upstream, key: string, definition: AgentDefinition): Listed | undefined {
  if (upstream.isAgentsFolder) return { name: definition.name };
  if (!upstream.namespace) return undefined;
  return {
    name: [upstream.namespace, ...(upstream.foldersOf?.(key) ?? []), definition.nameInPlugin ?? definition.name].join(
      ':',
    ),
  };
}

/** Whether Claude Code passes over this file of a source that it reads. It loads a plugin's whatever they hold. */
export function isDroppedFrom(upstream: Upstream, definition: AgentDefinition): boolean {
  return definition.clientDrops && !upstream.namespace;
}

export function uidOf(home: string, path: string): string {
  return digest(`${home}/${path}`).slice(0, 12);
}

interface RecordParts {
  entry: Omit<ManifestEntry, 'mode'> & { mode: Mode };
  definition: AgentDefinition;
  content: Content;
  scope: Scope;
  /** The folder that the entry's path is below. */
  folder: string;
  uid: string;
  upstream?: Upstream;
}

/** The parts of a record that take the file's text to work out. */
function measure(definition: AgentDefinition, content: Content, listed: Listed | undefined) {
  const text = decode(content.bytes);
  const line = hostFiles.listingLine(listed?.name ?? definition.name, definition, listed && text);
  return {
    tokens: estimateTokens(text),
    lineTokens: estimateTokens(line),
    lineBytes: requestBytes(line),
    lines: line.split('\n').length - 1,
    keywords: pickKeywords(searchDocument(definition)),
    brief: briefDescription(definition.description),
    subject: subjectOf({ name: definition.name, description: definition.summary, body: '' }),
    situational: Number(saysWhenToAct(definition.name, definition.description).toFixed(2)),
  };
}

/** An agent's record, before names are shared out and settings applied. */
export function describe({ entry, definition, content, scope, folder, uid, upstream }: RecordParts): IndexedAgent {
  const inLatin = slugify(definition.name) ?? slugify(stemOf(entry.key));
  // Settings may hold this id, which every such agent once had.
  const hashed = inLatin ? undefined : `agent-${digest(definition.name).slice(0, 6)}`;
  const slug = inLatin ?? slugInAnyScript(definition.name) ?? (hashed as string);
  const category = categoryOf(entry.key, defaultCategory(upstream));
  const listed = upstream && listedAs(upstream, entry.key, definition);
  const isDropped = listed && isDroppedFrom(upstream, definition);
  // A skill's name and description can come from outside its file.
  const variant = 'kind' in definition ? digest(definition.name + definition.description) : entry.format;
  const { tokens, lineTokens, lineBytes, lines, keywords, brief, situational, subject } = content.remember(
    `measure ${variant} ${entry.key} ${listed?.name ?? ''}`,
    () => measure(definition, content, listed),
  );
  return {
    id: slug,
    kind: 'agent',
    name: definition.name,
    declared_name: definition.name,
    summary: definition.summary,
    keywords,
    category,
    domain: category,
    status: 'active',
    scope,
    source: entry.source,
    mode: entry.mode,
    format: entry.format,
    path: `${folder}/${entry.path}`,
    token_estimate: tokens,
    listing_token_estimate: lineTokens,
    content_hash: entry.hash,
    tools: definition.run.tools,
    model: definition.run.model,
    pinned: false,
    excluded: false,
    manual_only: definition.manualOnly,
    runtime: entry.mode === 'runtime',
    expires_at: entry.expires_at,
    ...definition.metadata,
    internal: {
      uid,
      key: entry.key,
      rank: rankOf(scope, entry.source),
      slug,
      aliases: [entry.aliases ?? [], definition.label ?? [], hashed ?? []].flat(),
      brief,
      situational,
      subject,
      listingBytes: listed && !isDropped ? lineBytes : 0,
      lines: listed && lines > 1 ? lines : undefined,
      pluginRoot: upstream?.namespace && upstream.root,
      faults: definition.faults.length > 0 ? definition.faults : undefined,
      clientFault: listed && definition.clientFault,
      clientDrops: isDropped || undefined,
    },
  };
}

export function estimateFileTokens(content: Content): number {
  return content.remember('tokens', () => estimateTokens(decode(content.bytes)));
}

/** What the index sees. `avoid` and `limitations` are left out, so that their words can never raise a score. */
export function searchDocument(definition: AgentDefinition, metadata = definition.metadata): SearchDocument {
  const { routing, triggers } = metadata;
  const declared = [
    ...[metadata.specialization, metadata.domain, metadata.secondary_domains, metadata.capabilities],
    ...[routing?.primary_domains, routing?.preferred_work, metadata.services, metadata.channels, metadata.providers],
  ].flatMap((value) => value ?? []);
  const description = [definition.purpose, definition.label ?? [], declared].flat().join('\n');
  return {
    name: definition.name,
    description,
    examples: definition.examples,
    // Read on demand, so that a list of documents holds no bodies.
    get body() {
      return definition.body;
    },
    kind: 'kind' in definition ? 'skill' : 'agent',
    triggers,
  };
}
