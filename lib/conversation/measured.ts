// Keeps the listings that a client made in its latest conversation in each project, which the figures rest on.
import type { Entry, PlanOptions } from '../catalog/entry.ts';
import type { Context } from '../platform/context.ts';
import { cachePath, digest, statePath } from '../platform/paths.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { readState } from './state.ts';
import { writePrivately } from './upkeep.ts';

/**
 * How a conversation hides descriptions. `listing`: the listings' text is rewritten. `policy`: an organisation's policy
 * forbids that, so entries are withheld one by one. `none`: nothing of ours runs inside the client.
 */
export type Hiding = 'listing' | 'policy' | 'none';

export interface Measured {
  entries: Entry[];
  options: PlanOptions;
  model?: string;
}

/** What holds from one conversation of the host to the next, in any project. */
export interface Latest {
  hiding: Hiding;
  /** The bytes that its own budget left for the user's skills, if it had to drop descriptions. */
  skillRoom?: number;
}

interface Saved extends Omit<Measured, 'entries'> {
  version: number;
  /** Stands for the files that the index held then. */
  files: string;
  entries: (Omit<Entry, 'record'> & { uid?: string })[];
}

const VERSION = 1;

const savedPath = (context: Context, client: string): string =>
  cachePath(context, 'listings', `${client}-${digest(context.project ?? '')}.json`);

const filesOf = (index: RegistryIndex): string =>
  digest(
    index
      .agents('all')
      .map(({ internal, content_hash }) => internal.uid + content_hash + internal.listed?.name + internal.generated)
      .join(),
  );

export function saveMeasured(index: RegistryIndex, context: Context, client: string, measured: Measured): void {
  const entries = measured.entries.map(({ record, ...entry }) => ({ ...entry, uid: record?.internal.uid }));
  const saved: Saved = { ...measured, version: VERSION, files: filesOf(index), entries };
  writePrivately(savedPath(context, client), JSON.stringify(saved));
}

/** With the records as they are now. It is outdated once a file has come, gone or changed. */
export function readMeasured(
  index: RegistryIndex,
  context: Context,
  client: string,
): (Measured & { isOutdated: boolean }) | undefined {
  const saved = readState<Saved>(savedPath(context, client));
  if (saved?.version !== VERSION) return undefined;
  const records = new Map(index.agents('all').map((record) => [record.internal.uid, record]));
  const entries = saved.entries.map(({ uid = '', ...entry }) => ({ ...entry, record: records.get(uid) }));
  return { ...saved, entries, isOutdated: saved.files !== filesOf(index) };
}

const latestPath = (context: Context): string => statePath(context, 'latest.json');

export const readLatest = (context: Context): Latest | undefined => readState(latestPath(context));

export function noteLatest(context: Context, latest: Latest): void {
  const saved = readLatest(context);
  const text = JSON.stringify({ ...saved, ...latest });
  if (text !== JSON.stringify(saved)) writePrivately(latestPath(context), text);
}
