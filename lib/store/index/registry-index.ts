import { existsSync } from 'node:fs';
import type { IndexedAgent } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { mapFile } from '../../platform/map-file.ts';
import { cachePath, digest } from '../../platform/paths.ts';
import { type ByteSource, openIndex, type SearchIndex } from '../../search/query/index-reader.ts';
import type { Settings } from '../settings/settings.ts';

/** Raise it when a record or the header changes shape. */
export const RECORDS_VERSION = 1;

export interface IndexHeader {
  version: number;
  settings: Pick<Settings, 'threshold' | 'suggestions' | 'catalog_budget' | 'enforce' | 'enforce_allow'>;
  /** The names of agents that Claude Code loads and we do not manage. */
  reserved: string[];
  /** Faults in the settings. */
  warnings: string[];
  /** Why some agents are missing or may be out of date. */
  partial: string[];
  /** The user has no agents, and the starters stand in. */
  startersOnly: boolean;
}

/** All that shows from one folder, in one file: the search index, with each agent's record and the settings. */
export class RegistryIndex {
  readonly search: SearchIndex;
  readonly header: IndexHeader;
  private all?: IndexedAgent[];

  constructor(bytes: ByteSource) {
    this.search = openIndex(bytes);
    this.header = JSON.parse(this.search.header());
    if (this.header.version !== RECORDS_VERSION) throw new Error('the index is of another version');
  }

  /** The agent with exactly this id, without parsing the others. */
  byId(id: string): IndexedAgent | undefined {
    const mark = `"id":${JSON.stringify(id)}`;
    for (let doc = 0; doc < this.search.size; doc++) {
      const text = this.search.payload(doc);
      const agent: IndexedAgent | undefined = text.includes(mark) ? JSON.parse(text) : undefined;
      if (agent?.id === id) return agent;
    }
    return undefined;
  }

  agents(): IndexedAgent[] {
    this.all ??= Array.from({ length: this.search.size }, (_, doc) => JSON.parse(this.search.payload(doc)));
    return this.all;
  }
}

/** A project with no `.claude` has no home, settings or agents of its own, and shares the user's index. */
export function indexContext(context: Context): Context {
  return context.project && !existsSync(`${context.project}/.claude`) ? { ...context, project: undefined } : context;
}

export function indexPath(context: Context, file: 'index.bin' | 'stamp.json'): string {
  return cachePath(context, 'views', context.project ? digest(context.project) : 'user', file);
}

/** The saved index of exactly this context, however old. Undefined when it is missing or damaged. */
export function readIndex(context: Context): RegistryIndex | undefined {
  try {
    return new RegistryIndex(mapFile(indexPath(context, 'index.bin')));
  } catch {
    return undefined;
  }
}

/** The project's index, or failing that the user's. */
function savedContext(context: Context): Context {
  return context.project && existsSync(indexPath(context, 'index.bin'))
    ? indexContext(context)
    : { ...context, project: undefined };
}

/** For hooks, which never build. */
export function savedIndex(context: Context): RegistryIndex | undefined {
  return readIndex(savedContext(context));
}
