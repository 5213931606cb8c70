import type { IndexedAgent, Kind, KindChoice } from '../../catalog/record.ts';
import type { Context } from '../../platform/context.ts';
import { mapFile } from '../../platform/map-file.ts';
import { digest } from '../../platform/paths.ts';
import { exists } from '../../platform/without-fs.ts';
import { type Texts, textAt, unpackArrays } from '../../search/binary.ts';
import { type IndexParts, openIndex, type SearchIndex } from '../../search/query/index-reader.ts';
import type { ListingCost } from '../resolve/listing.ts';
import type { Settings } from '../settings/settings.ts';
import type { News } from '../state/notices.ts';
import { indexPath, sharedPath } from './locations.ts';

/** Raise it when a record or the header changes shape. */
export const RECORDS_VERSION = 6;

export interface IndexHeader {
  version: number;
  settings: Pick<
    Settings,
    | 'threshold'
    | 'suggestions'
    | 'catalog_budget'
    | 'description_budget'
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

/** Documents that change seldom, shared between projects. `Texts` holds each one's record, in JSON. */
export interface BaseFile extends Texts {
  segment: Uint8Array;
  /** Digests of each document's text and record, by which a rebuild knows what it can keep. */
  keys: Uint8Array;
  recordKeys: Uint8Array;
}

/** The header, and the names of the shared files. */
export interface IndexHead {
  header: IndexHeader;
  model: string;
  bases: string[];
}

/** How one project differs from its bases. `Texts` holds the `IndexHead`, then the records that no base has. */
export interface IndexFile extends Texts {
  /** The documents that no base has. It may be empty. */
  segment: Uint8Array;
  /** For each document, its position in the fleet. */
  positions: Uint32Array;
  /** Documents of the bases that are outdated, or do not show here. */
  deleted: Uint32Array;
  /** For each position, its record's number among the texts of the bases and then of this file. */
  recordAt: Uint32Array;
}

/** All that shows from one folder: the search index, each agent's and skill's record, and the settings. */
export class RegistryIndex {
  readonly search: SearchIndex;
  readonly header: IndexHeader;
  private readonly records: IndexedAgent[] = [];
  private readonly file: IndexFile;
  private readonly searched: IndexParts<IndexedAgent>;
  private readonly parts: (BaseFile | IndexFile)[];

  constructor(bytes: Uint8Array, sharedFile: (name: string) => Uint8Array) {
    this.file = unpackArrays(bytes);
    const { header, model, bases }: IndexHead = JSON.parse(textAt(this.file, 0));
    if (header.version !== RECORDS_VERSION) throw new Error('the index is of another version');
    this.header = header;
    this.parts = [...bases.map((name) => unpackArrays<BaseFile>(sharedFile(name))), this.file];
    const { positions, deleted } = this.file;
    this.searched = {
      model: sharedFile(model),
      segments: this.parts.map(({ segment }) => segment).filter(({ length }) => length > 0),
      order: positions,
      // Even an empty typed array takes the hook a moment to iterate.
      deleted: deleted.length > 0 ? deleted : undefined,
      record: (doc) => this.record(positions[doc] as number),
    };
    this.search = openIndex(this.searched);
  }

  /** Changes with any record, document or setting: the shared files are named by their own checksums. */
  get checksum(): string {
    return digest(this.file.text) + digest(this.file.segment) + Bun.hash(this.file.recordAt);
  }

  /** The same index, whose search also finds the `count` documents of another segment. */
  withMore(segment: Uint8Array, count: number, recordOf: (at: number) => IndexedAgent): RegistryIndex {
    const { segments, record } = this.searched;
    const { size } = this.search;
    const order = Uint32Array.from({ length: size + count }, (_, doc) => this.file.positions[doc] ?? size + doc);
    const search = openIndex({
      ...this.searched,
      segments: [...segments, segment],
      order,
      record: (doc) => (doc < size ? record(doc) : recordOf(doc - size)),
    });
    return Object.assign(Object.create(this), { search });
  }

  /** The positions of a kind: the first, and the one after the last. */
  private range(kind: KindChoice): [number, number] {
    const { agentCount } = this.header;
    return [kind === 'skill' ? agentCount : 0, kind === 'agent' ? agentCount : this.file.recordAt.length];
  }

  private recordText(position: number): string {
    let at = this.file.recordAt[position] as number;
    for (const part of this.parts) {
      if (at < part.textStarts.length - 1) return textAt(part, at);
      at -= part.textStarts.length - 1;
    }
    throw new RangeError(`the index has no record ${position}`);
  }

  private record(position: number): IndexedAgent {
    this.records[position] ??= JSON.parse(this.recordText(position)) as IndexedAgent;
    return this.records[position];
  }

  /** The number in `search` of a record that this index gave out. -1 for one that cannot be found by searching. */
  docOf(agent: IndexedAgent): number {
    const wanted = this.records.indexOf(agent);
    return this.file.positions.findIndex((position, doc) => position === wanted && !this.search.deleted.has(doc));
  }

  count(kind: KindChoice = 'agent'): number {
    const [start, end] = this.range(kind);
    return end - start;
  }

  /** The one with exactly this id, without parsing the others. */
  byId(id: string, kind: Kind = 'agent'): IndexedAgent | undefined {
    const mark = `"id":${JSON.stringify(id)}`;
    const [start, end] = this.range(kind);
    for (let at = start; at < end; at++) {
      if (this.recordText(at).includes(mark) && this.record(at).id === id) return this.record(at);
    }
    return undefined;
  }

  agents(kind: KindChoice = 'agent'): IndexedAgent[] {
    const [start, end] = this.range(kind);
    return Array.from({ length: end - start }, (_, at) => this.record(start + at));
  }
}

export interface Refreshed {
  index: RegistryIndex;
  /** What happened along the way that the user should hear of. */
  notices: string[];
  /** Why it could not be written, which means that hooks do not have it. */
  unsaved?: string;
}

function openSaved(context: Context): RegistryIndex | undefined {
  try {
    return new RegistryIndex(mapFile(indexPath(context, 'index.bin')), (name) => mapFile(sharedPath(context, name)));
  } catch {
    return undefined;
  }
}

/** The saved index of exactly this context, however old. Undefined when it is missing or damaged. */
export function readIndex(context: Context): RegistryIndex | undefined {
  // A writer may replace the index and remove its old base between the opening of the two.
  return openSaved(context) ?? openSaved(context);
}

/** The project's index, or failing that the user's. */
function savedContext(context: Context): Context {
  return context.project && exists(indexPath(context, 'index.bin')) ? context : { ...context, project: undefined };
}

/** For hooks, which never build. */
export function savedIndex(context: Context): RegistryIndex | undefined {
  return readIndex(savedContext(context));
}
