import { z } from 'zod';
import { RegistryError } from '../../platform/errors.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { readJson } from '../../platform/json.ts';
import { refuseNewer } from '../../platform/versions.ts';

export const SOURCES_FILE = 'sources.json';
const SOURCES_VERSION = 1;

/** Ids that mean something else in a manifest. */
export const RESERVED_ID = /^(user|project|runtime|package)$|^project-/;

const teamSourceSchema = z.object({
  id: z
    .string()
    .regex(/^[A-Za-z0-9][\w.-]{0,63}$/)
    .refine((id) => !RESERVED_ID.test(id)),
  url: z.string().regex(/^[^\p{C}-][^\p{C}]{0,2000}$/u),
  commit: z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/),
  /** The names of its agents at that commit, so that `check` knows them without a fetch. */
  agents: z.array(z.string()).default([]),
});

const fileSchema = z.object({
  version: z.literal(SOURCES_VERSION),
  sources: z
    .array(teamSourceSchema)
    .max(100)
    .refine((sources) => new Set(sources.map(({ id }) => id)).size === sources.length, 'an id is used twice'),
});

/** A git repository of agents that a team shares, at one commit. */
export type TeamSource = z.infer<typeof teamSourceSchema>;

/** A faulty file gives no sources, and `fault` says why. One from a later release is refused. */
export function readTeamSources(path: string, fingerprint: Fingerprint): { sources: TeamSource[]; fault?: string } {
  let data: unknown;
  try {
    data = readJson(path, fingerprint);
  } catch (error) {
    if (error instanceof RegistryError) return { sources: [], fault: error.message };
    throw error;
  }
  if (data === undefined) return { sources: [] };
  refuseNewer(path, data, SOURCES_VERSION);
  const { data: file, error } = fileSchema.safeParse(data);
  const [issue] = error?.issues ?? [];
  return { sources: file?.sources ?? [], fault: issue && `${path}: ${issue.path.join('.')}: ${issue.message}` };
}

export function serializeTeamSources(sources: TeamSource[]): string {
  return `${JSON.stringify({ version: SOURCES_VERSION, sources }, null, 2)}\n`;
}
