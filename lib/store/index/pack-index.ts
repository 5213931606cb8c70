// Turns a fleet into an index, and analyses only the documents that no saved base already holds.
import { isShadowed } from '../../catalog/record.ts';
import { noteGarbage } from '../../platform/memory.ts';
import { digest } from '../../platform/paths.ts';
import { packArrays, packTexts, unpackArrays } from '../../search/binary.ts';
import { SegmentWriter } from '../../search/build/segment-writer.ts';
import { learntModel } from '../../search/model/learnt.ts';
import { FACTS_VERSION } from '../home/file-cache.ts';
import { searchDocument } from '../resolve/describe.ts';
import type { ResolvedAgent } from '../resolve/resolved-agent.ts';
import type { Transaction } from '../transaction.ts';
import type { BaseFile, IndexFile, IndexHead, IndexHeader } from './registry-index.ts';
import type { SharedFiles } from './shared-files.ts';

/** The most documents that may be missing from a base or outdated in it. Each costs every rebuild, or every search. */
const MOST_CHANGES = 200;
/** In a small fleet a few outdated documents would already shift the scores, and a new base costs little. */
const MOST_CHANGED_SHARE = 1 / 20;
/** Each base slows the hook a little, so only a very large fleet is split. Small parts bound the memory of its build. */
const MOST_UNSPLIT = 12_800;
const MOST_PER_PART = 6400;
/** The bytes that splitting a text into words and terms leaves behind. */
const GARBAGE_PER_TOKEN = 12;
const GARBAGE_PER_DOCUMENT = 8000;

interface Item {
  member: ResolvedAgent;
  /** Its place in the fleet. */
  position: number;
  /** Stands for the text that is indexed. */
  key: string;
  /** Stands for its record. */
  recordKey: string;
}

interface Base {
  name: string;
  /** For each document, its `key` and `recordKey`. */
  keys: string[];
  recordKeys: string[];
}

const encodeKeys = (keys: string[]): Uint8Array => Buffer.from(keys.join(' '));
const decodeKeys = (bytes: Uint8Array): string[] => new TextDecoder().decode(bytes).split(' ');
const recordOf = ({ member }: Item): string => JSON.stringify(member.agent);

function itemOf(member: ResolvedAgent, position: number): Item {
  const { agent, definition, metadata } = member;
  // The text follows from the file, but for overrides and for a skill's name and description, which a plugin can give.
  const overrides = metadata === definition.metadata ? '' : JSON.stringify(metadata);
  const given = agent.kind === 'skill' ? definition.name + definition.purpose : agent.internal.key;
  const key = digest(
    `${FACTS_VERSION} ${agent.internal.uid} ${agent.content_hash} ${agent.format} ${given} ${overrides}`,
  );
  return { member, position, key, recordKey: digest(JSON.stringify(agent)) };
}

function segmentOf(items: Item[], transaction: Transaction): Uint8Array {
  transaction.willProcess(items.length);
  const writer = new SegmentWriter();
  for (const { member } of items) {
    writer.add(searchDocument(member.definition, member.metadata));
    noteGarbage(member.agent.token_estimate * GARBAGE_PER_TOKEN);
  }
  // Finishing takes the most memory, so a large segment starts it with a clean heap.
  noteGarbage(items.length * GARBAGE_PER_DOCUMENT);
  return writer.finish();
}

function savedBases(shared: SharedFiles): Base[] {
  return shared.saved('base').flatMap((name) => {
    try {
      const { keys, recordKeys } = unpackArrays<BaseFile>(shared.peek(name));
      return { name, keys: decodeKeys(keys), recordKeys: decodeKeys(recordKeys) };
    } catch {
      return [];
    }
  });
}

function newBase(items: Item[], shared: SharedFiles, transaction: Transaction): Base {
  const keys = items.map(({ key }) => key);
  const recordKeys = items.map(({ recordKey }) => recordKey);
  const segment = segmentOf(items, transaction);
  noteGarbage(segment.length * 2);
  const bytes = packArrays<BaseFile>({
    segment,
    keys: encodeKeys(keys),
    recordKeys: encodeKeys(recordKeys),
    ...packTexts(items.map(recordOf)),
  });
  return { name: shared.add('base', bytes), keys, recordKeys };
}

/** The saved base that is nearest to these items, if it is near enough. */
function nearestBase(items: Item[], saved: Base[], shared: SharedFiles, mostChanges: number): Base | undefined {
  const wanted = new Set(items.map(({ key }) => key));
  const changesTo = ({ keys }: Base): number =>
    keys.length + wanted.size - 2 * keys.filter((key) => wanted.has(key)).length;
  return saved
    .map((base) => ({ base, changes: changesTo(base) }))
    .filter(({ changes }) => changes <= Math.min(mostChanges, items.length * MOST_CHANGED_SHARE))
    .sort((a, b) => a.changes - b.changes)
    .find(({ base }) => shared.reuse(base.name))?.base;
}

/** Parts documents by uid, so that each stays in its part as others come and go. */
function split(items: Item[]): Item[][] {
  const parts = items.length <= MOST_UNSPLIT ? 1 : 2 ** Math.ceil(Math.log2(items.length / MOST_PER_PART));
  const partOf = ({ member }: Item): number => Number.parseInt(member.agent.internal.uid.slice(-4), 16) % parts;
  return [...Map.groupBy(items, partOf).values()];
}

/** Bases for what is the same in every project, and for a project that has many documents of its own. */
function chooseBases(items: Item[], shared: SharedFiles, transaction: Transaction): Base[] {
  const saved = transaction.fromScratch ? [] : savedBases(shared);
  const users = items.filter(({ member }) => member.agent.scope !== 'project');
  const projects = items.filter(({ member }) => member.agent.scope === 'project');
  return [split(users), projects.length > MOST_CHANGES ? split(projects) : []].flatMap((parts) =>
    parts.map(
      (part) => nearestBase(part, saved, shared, MOST_CHANGES / parts.length) ?? newBase(part, shared, transaction),
    ),
  );
}

/** The bytes of `index.bin`. The files that it refers to are left in `shared`. */
export function packIndex(
  members: ResolvedAgent[],
  header: IndexHeader,
  shared: SharedFiles,
  transaction: Transaction,
): Uint8Array {
  const all = members.map(itemOf);
  const findable = all.filter(({ member: { agent } }) => !agent.excluded && !isShadowed(agent));
  const bases = chooseBases(findable, shared, transaction);

  const unplaced = new Map(findable.map((item) => [item.key, item]));
  const [positions, deleted]: [number[], number[]] = [[], []];
  const recordAt = new Map<Item, number>();
  const placed = new Set<Item>();
  for (const { keys, recordKeys } of bases) {
    for (const [at, key] of keys.entries()) {
      const [item, doc] = [unplaced.get(key), positions.length];
      positions.push(item?.position ?? 0);
      unplaced.delete(key);
      if (item) placed.add(item);
      else deleted.push(doc);
      if (item && recordKeys[at] === item.recordKey) recordAt.set(item, doc);
    }
  }
  const ownRecords = all.filter((item) => !recordAt.has(item));
  // The head is the first of this file's texts.
  for (const [at, item] of ownRecords.entries()) recordAt.set(item, positions.length + 1 + at);
  const recent = findable.filter((item) => !placed.has(item));

  const head: IndexHead = { header, model: shared.add('model', learntModel()), bases: bases.map(({ name }) => name) };
  return packArrays<IndexFile>({
    segment: recent.length > 0 ? segmentOf(recent, transaction) : new Uint8Array(),
    positions: Uint32Array.from([...positions, ...recent.map(({ position }) => position)]),
    deleted: Uint32Array.from(deleted),
    recordAt: Uint32Array.from(all, (item) => recordAt.get(item) as number),
    ...packTexts([JSON.stringify(head), ...ownRecords.map(recordOf)]),
  });
}
