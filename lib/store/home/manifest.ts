import { z } from 'zod';
import { AGENT_FORMATS } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import { compareText } from '../../platform/text.ts';
import { settlePending } from '../migrations/pending.ts';

export const MANIFEST_VERSION = 1;

/** The source of agents that have none: put in the home by hand, or adopted. */
export const LOCAL_SOURCE = 'import:local';

const key = z.string().refine((text) => isSafeKey(text));
const hash = z.string().regex(/^[0-9a-f]{64}$/);

export const entrySchema = z.object({
  /** Below the home's `agents/`. */
  path: key,
  source: z.string().min(1),
  /** Below the source. */
  key,
  mode: z.enum(['copy', 'move', 'import', 'runtime']),
  format: z.enum(AGENT_FORMATS),
  hash,
  /** Of an import: its source file as last imported. An edit in the store stands until that file changes. */
  imported_hash: hash.optional(),
  aliases: z.array(z.string()).optional(),
  expires_at: z.iso.datetime().optional(),
  /** What a restore needs. `folder` is set for a move out of a folder other than Claude Code's. */
  original: z
    .object({
      hash,
      permissions: z.int().min(0).max(0o7777),
      modified_ms: z.number().optional(),
      link: z.string().optional(),
      folder: z.string().optional(),
      /** The two paths as `toPortable` gives them, for a home that has moved. */
      portable_link: z.string().optional(),
      portable_folder: z.string().optional(),
    })
    .optional(),
  /** A moved agent whose file has left the store. The record of where it belongs waits for the file to return. */
  missing: z.literal(true).optional(),
  /** It is private: git could not take its original, so it must not take our file either. */
  ignored: z.literal(true).optional(),
  /** The entry came from a project's manifest, so `original` is untrusted. */
  received: z.literal(true).optional(),
  /** A tombstone. `file` is below the home's `archive/`. */
  archived: z
    .object({ at: z.iso.datetime(), reason: z.enum(['vanished', 'removed', 'expired']), file: key })
    .optional(),
});

export const sourceSchema = z.object({
  id: z.string().min(1),
  kind: z.enum(['folder', 'git', 'custom']),
  location: z.string(),
  portable_location: z.string().optional(),
  /** Of a team's source: the commit that this machine has fetched. */
  commit: z.string().optional(),
});

const manifestSchema = z.object({
  version: z.literal(MANIFEST_VERSION),
  /** The user chose "all": files that appear at the well-known places are registered unasked. */
  all: z.boolean(),
  /** The same, for single ones of those places. */
  follow: z.array(z.string()).optional(),
  sources: z.array(sourceSchema),
  entries: z.array(z.preprocess(settlePending, entrySchema)),
});

export interface ManifestEntry extends z.infer<typeof entrySchema> {
  /** It lies in the project's own home. This is never saved, since the file that holds the entry tells. */
  shared?: true;
}

export type AddedSource = z.infer<typeof sourceSchema>;
export type Manifest = Omit<z.infer<typeof manifestSchema>, 'entries'> & { entries: ManifestEntry[] };

/** Tells apart agents of one name, by source and path. Ids cannot: an archived agent has none. */
export function entryAddress({ source, key }: Pick<ManifestEntry, 'source' | 'key'>): string {
  return `${source}:${key}`;
}

/** A plugin's agents are read where they lie, and have no snapshot. */
export const isPlugins = ({ source }: Pick<ManifestEntry, 'source'>): boolean => source.startsWith('plugin:');

/** Where a file with no entry came from. With the record lost it may be a moved original, which must be restorable. */
export function strayOrigin(scope: string, format: string, isLost: boolean): Pick<ManifestEntry, 'source' | 'mode'> {
  return isLost && format === host.id ? { source: scope, mode: 'move' } : { source: LOCAL_SOURCE, mode: 'import' };
}

export function emptyManifest(): Manifest {
  return { version: MANIFEST_VERSION, all: false, sources: [], entries: [] };
}

/** Undefined unless it is sound throughout. */
export function validManifest(data: unknown): Manifest | undefined {
  const manifest = manifestSchema.safeParse(data).data;
  const live = manifest?.entries.filter((entry) => !entry.archived) ?? [];
  return new Set(live.map((entry) => entry.path)).size === live.length ? manifest : undefined;
}

const ORIGINAL_SHAPE = entrySchema.shape.original.unwrap().shape;

/** An object's known fields, in its schema's order. */
function inOrder(value: object | undefined, shape: object): object | undefined {
  if (!value) return undefined;
  const ordered: Record<string, unknown> = {};
  for (const field in shape) {
    const item = Reflect.get(value, field);
    if (item !== undefined) ordered[field] = field === 'original' ? inOrder(item, ORIGINAL_SHAPE) : item;
  }
  return ordered;
}

/** One entry or source a line, in a stable order, so that a committed manifest diffs and merges well. */
export function serializeManifest({ version, all, follow, sources, entries }: Manifest): string {
  const line = (value: unknown): string => `\n    ${JSON.stringify(value)}`;
  const entryLines = entries.map((entry) => line(inOrder(entry, entrySchema.shape))).sort(compareText);
  const sourceLines = sources.map((source) => line(inOrder(source, sourceSchema.shape)));
  const fields = [
    `"version": ${version}`,
    `"all": ${all}`,
    follow ? `"follow": ${JSON.stringify(follow)}` : [],
    `"sources": [${sourceLines.join(',')}${sources.length > 0 ? '\n  ' : ''}]`,
    `"entries": [${entryLines.join(',')}\n  ]`,
  ];
  return `{\n  ${fields.flat().join(',\n  ')}\n}\n`;
}
