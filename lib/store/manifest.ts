import { z } from 'zod';
import { compareText } from '../agent/text.ts';
import { isSafeKey } from '../sources/boundary.ts';
import { asObject } from '../sources/read.ts';

export const MANIFEST_VERSION = 1;

const key = z.string().refine(isSafeKey);
const hash = z.string().regex(/^[0-9a-f]{64}$/);

const entrySchema = z.object({
  /** Below the home's `agents/`. */
  path: key,
  source: z.string().min(1),
  /** Below the source. */
  key,
  mode: z.enum(['copy', 'move', 'import', 'runtime']),
  format: z.enum(['claude', 'copilot', 'opencode', 'gemini', 'cursor', 'codex', 'kiro', 'workspace']),
  hash,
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
    })
    .optional(),
  /** Recorded before the original is touched, so that the next writer can finish. */
  pending: z.enum(['move', 'restore']).optional(),
  /** A tombstone. `file` is below the home's `archive/`. */
  archived: z
    .object({ at: z.iso.datetime(), reason: z.enum(['vanished', 'removed', 'expired']), file: key })
    .optional(),
});

const sourceSchema = z.object({
  id: z.string().min(1),
  kind: z.enum(['folder', 'git', 'custom']),
  location: z.string(),
});

const manifestSchema = z.object({
  version: z.literal(MANIFEST_VERSION),
  /** The user chose "all": files that appear at the well-known places are registered unasked. */
  all: z.boolean(),
  /** The same, for single ones of those places. */
  follow: z.array(z.string()).optional(),
  sources: z.array(sourceSchema),
  entries: z.array(entrySchema),
});

export type Entry = z.infer<typeof entrySchema>;
export type AddedSource = z.infer<typeof sourceSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

export function emptyManifest(): Manifest {
  return { version: MANIFEST_VERSION, all: false, sources: [], entries: [] };
}

/** Undefined unless it is sound throughout. */
export function validManifest(data: unknown): Manifest | undefined {
  const manifest = manifestSchema.safeParse(data).data;
  const live = manifest?.entries.filter((entry) => !entry.archived) ?? [];
  return new Set(live.map((entry) => entry.path)).size === live.length ? manifest : undefined;
}

/** What is still sound in several versions of a manifest. The first to describe a file wins. */
export function salvageManifest(versions: unknown[]): Manifest {
  const objects = versions.map(asObject);
  const pick = <T>(field: string, schema: z.ZodType<T>, identity: (item: T) => string): T[] => {
    const items = objects.flatMap((object) => object[field]).flatMap((item) => schema.safeParse(item).data ?? []);
    return [...Map.groupBy(items, identity).values()].flatMap((group) => group.slice(0, 1));
  };
  return {
    version: MANIFEST_VERSION,
    all: objects.find((object) => typeof object.all === 'boolean')?.all === true,
    sources: pick('sources', sourceSchema, (source) => source.id),
    entries: pick('entries', entrySchema, (entry) => `${entry.path}\0${entry.archived?.file ?? ''}`),
  };
}

/** One entry a line, in a stable order, so that a committed manifest diffs and merges well. */
export function serializeManifest({ entries, ...head }: Manifest): string {
  const fields = Object.keys(entrySchema.shape) as (keyof Entry)[];
  const lines = entries
    .map((entry) => `\n    ${JSON.stringify(Object.fromEntries(fields.map((field) => [field, entry[field]])))}`)
    .sort(compareText);
  return `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "entries": [${lines.join(',')}\n  ]\n}\n`;
}
