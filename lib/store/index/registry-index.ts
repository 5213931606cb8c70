import type { IndexedAgent, Kind, KindChoice } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { mapFile } from '../../platform/map-file.ts';
import { cachePath, digest } from '../../platform/paths.ts';
import { exists } from '../../platform/without-fs.ts';
import { packArrays, packTexts, type Texts, textAt, unpackArrays } from '../../search/binary.ts';
import { openIndex, type SearchIndex } from '../../search/query/index-reader.ts';
import { mainCheckout } from '../../sources/project-folders.ts';
import { hasLocalHome } from '../home/local-homes.ts';
import type { ListingCost } from '../resolve/listing.ts';
import type { Settings } from '../settings/settings.ts';
import type { News } from '../state/notices.ts';

/** Raise it when a record or the header changes shape. */
export const RECORDS_VERSION = 3;

export interface IndexHeader {
  version: number;
  settings: Pick<
    Settings,
    | 'threshold'
    | 'suggestions'
    | 'catalog_budget'
    | 'enforce'
    | 'enforce_allow'
    | 'skills'
    | 'start_line'
    | 'suggestion_note'
  >;
  /** How many of the documents are agents. They come first, and the rest are skills. */
  agentCount: number;
  /** Skill files that could not be read, each with its cause. */
  skippedSkills: string[];
  /** The names of agents that Claude Code loads and we do not manage. */
  reserved: string[];
  /** What their lines in the listing cost. */
  unregistered: ListingCost;
  /** Faults in the settings. */
  warnings: string[];
  /** What the user should hear once about this project. */
  news: News[];
  /** Why some agents are missing or may be out of date. */
  partial: string[];
  /** The user has no agents, and the starters stand in. */
  startersOnly: boolean;
}

/** `Texts` holds the header, then each document's record, in JSON. */
interface IndexFile extends Texts {
  model: Uint8Array;
  segment: Uint8Array;
}

export function packIndexFile(model: Uint8Array, segment: Uint8Array, header: string, records: string[]): Uint8Array {
  return packArrays<IndexFile>({ model, segment, ...packTexts([header, ...records]) });
}

/** All that shows from one folder, in one file: the search index, with each agent's and skill's record and the settings. */
export class RegistryIndex {
  readonly search: SearchIndex;
  readonly header: IndexHeader;
  private readonly records: IndexedAgent[] = [];
  private readonly file: IndexFile;

  constructor(bytes: Uint8Array) {
    this.file = unpackArrays(bytes);
    const { model, segment } = this.file;
    this.search = openIndex({ model, segments: [segment], record: (doc) => this.record(doc) });
    this.header = JSON.parse(textAt(this.file, 0));
    if (this.header.version !== RECORDS_VERSION) throw new Error('the index is of another version');
  }

  /** The documents of a kind: the first, and the one after the last. */
  private range(kind: KindChoice): [number, number] {
    const { agentCount } = this.header;
    return [kind === 'skill' ? agentCount : 0, kind === 'agent' ? agentCount : this.search.size];
  }

  private record(doc: number): IndexedAgent {
    this.records[doc] ??= JSON.parse(textAt(this.file, doc + 1)) as IndexedAgent;
    return this.records[doc];
  }

  /** The number in `search` of a record that this index gave out. */
  docOf(agent: IndexedAgent): number {
    return this.records.indexOf(agent);
  }

  count(kind: KindChoice = 'agent'): number {
    const [start, end] = this.range(kind);
    return end - start;
  }

  /** The one with exactly this id, without parsing the others. */
  byId(id: string, kind: Kind = 'agent'): IndexedAgent | undefined {
    const mark = `"id":${JSON.stringify(id)}`;
    const [start, end] = this.range(kind);
    for (let doc = start; doc < end; doc++) {
      if (textAt(this.file, doc + 1).includes(mark) && this.record(doc).id === id) return this.record(doc);
    }
    return undefined;
  }

  agents(kind: KindChoice = 'agent'): IndexedAgent[] {
    const [start, end] = this.range(kind);
    return Array.from({ length: end - start }, (_, at) => this.record(start + at));
  }
}

/** A project with no agents or settings of its own, nor a main checkout that may have some, shares the user's index. */
export function indexContext(context: Context): Context {
  const { project } = context;
  const hasOwn =
    !project || exists(`${project}/.claude`) || mainCheckout(project, context) || hasLocalHome(project, context);
  return hasOwn ? context : { ...context, project: undefined };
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
  return context.project && exists(indexPath(context, 'index.bin')) ? context : { ...context, project: undefined };
}

/** For hooks, which never build. */
export function savedIndex(context: Context): RegistryIndex | undefined {
  return readIndex(savedContext(context));
}
