// The record of use, as the prompt hook may touch it: with no node:fs and no SQLite. `update.ts` does the rest.
import { join, resolve } from 'node:path';
import type { IndexedAgent, Kind } from '../../catalog/record.ts';
import type { Context } from '../../platform/context.ts';
import { mapFile } from '../../platform/map-file.ts';
import { digest, statePath } from '../../platform/paths.ts';
import { exists } from '../../platform/without-fs.ts';

export const USE_VERSION = 1;

/** Times are in milliseconds. "Here" is this project, with its worktrees. */
export interface Use {
  uses: number;
  usesHere: number;
  lastUsed?: number;
  lastUsedHere?: number;
  /** In how many conversations it was suggested, and in how many of those it was then used. */
  suggested: number;
  taken: number;
}

/** `name` is what the client calls it. */
export type UseLookup = (kind: Kind, name: string) => Use;

export type UseEvent =
  | { event: 'used' | 'suggested'; kind: Kind; name: string; conversation?: string }
  /** From now on, each request of this conversation is smaller by so many tokens. */
  | { event: 'saving'; tokens: number; conversation: string };

/** What `recordUse` leaves for the next update. The project and the conversations are digests. */
export interface Report {
  version: number;
  at: number;
  project?: string;
  events: UseEvent[];
}

/** The counts for all projects, or for one, by `kind name`. */
export interface Summary {
  version: number;
  counts: Record<string, [uses: number, lastUsed: number | null, suggested?: number, taken?: number] | undefined>;
}

export const usePath = (context: Context, ...parts: string[]): string => statePath(context, 'use', ...parts);

/** `project` is a key from `projectKey`. */
export const summaryPath = (context: Context, project = 'all'): string => usePath(context, `${project}.json`);

const textOf = (path: string): string => new TextDecoder().decode(mapFile(path));

/** Stands for a project. A worktree has the key of its main checkout. */
export function projectKey(project: string | undefined): string | undefined {
  if (!project) return undefined;
  const git = join(project, '.git');
  try {
    // Only a folder has an entry called ".".
    const isFile = exists(git) && !exists(`${git}/.`);
    const main = isFile ? /^gitdir: (.*)\/\.git\/worktrees\//.exec(textOf(git))?.[1] : undefined;
    return digest(main ? resolve(project, main) : project);
  } catch {
    return digest(project);
  }
}

function readCounts(path: string): Summary['counts'] {
  try {
    const summary: Summary | undefined = exists(path) ? JSON.parse(textOf(path)) : undefined;
    return summary?.version === USE_VERSION ? summary.counts : {};
  } catch {
    return {};
  }
}

export function lookupIn(everywhere: Summary['counts'], here: Summary['counts'] = {}): UseLookup {
  return (kind, name) => {
    const [all, local] = [everywhere[`${kind} ${name}`], here[`${kind} ${name}`]];
    return {
      uses: all?.[0] ?? 0,
      usesHere: local?.[0] ?? 0,
      lastUsed: all?.[1] ?? undefined,
      lastUsedHere: local?.[1] ?? undefined,
      suggested: all?.[2] ?? 0,
      taken: all?.[3] ?? 0,
    };
  };
}

/** The record as of its last update. */
export function readUse(context: Context): UseLookup {
  const project = projectKey(context.project);
  return lookupIn(readCounts(summaryPath(context)), project ? readCounts(summaryPath(context, project)) : {});
}

/** Stands for what has been used, here and anywhere. It changes when a count doubles. */
export function roughUse(context: Context): string[] {
  const paths = [summaryPath(context), summaryPath(context, projectKey(context.project))];
  return paths.flatMap((path) =>
    Object.entries(readCounts(path)).flatMap(([name, counts]) =>
      counts?.[0] ? `${name} ${Math.clz32(counts[0])}` : [],
    ),
  );
}

/** The name that the client has for one of the index's records. */
export const clientName = ({ id, internal }: IndexedAgent): string => internal.listed?.name ?? id;

/**
 * A project's own agent has only its uses there, since elsewhere the name means another file. A skill keeps them all:
 * the client's own count knows no projects.
 */
export function useOfRecord(lookup: UseLookup, record: IndexedAgent): Use {
  let use = lookup(record.kind, clientName(record));
  // Other clients may know a skill by a second name. The host takes that too, so a sum could count one use twice.
  for (const name of Object.values(record.internal.names ?? {})) {
    const other = lookup(record.kind, name);
    if (other.uses > use.uses) use = { ...other, suggested: use.suggested, taken: use.taken };
  }
  return record.scope === 'project' && record.kind === 'agent'
    ? { ...use, uses: use.usesHere, lastUsed: use.lastUsedHere }
    : use;
}

/** Notes what no transcript shows, in one small write. It counts from the next update, and is never worth failing for. */
export async function recordUse(context: Context, events: UseEvent[]): Promise<void> {
  if (events.length === 0) return;
  const at = context.now().getTime();
  const report: Report = {
    version: USE_VERSION,
    at,
    project: projectKey(context.project),
    events: events.map((event) =>
      event.conversation ? { ...event, conversation: digest(event.conversation) } : event,
    ),
  };
  const name = `${at}-${Math.random().toString(36).slice(2)}.json`;
  await Bun.write(usePath(context, 'inbox', name), JSON.stringify(report)).catch(() => undefined);
}
