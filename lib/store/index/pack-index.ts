// Turns a fleet into an index, and analyses only the documents that no saved base already holds.
import { isShadowed } from '../../agent/record.ts';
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
/** The bytes that splitting a text into words and terms leaves behind. */
const GARBAGE_PER_TOKEN = 12;

interface Item {
  member: ResolvedAgent;
  /** Its place in the fleet. */
  position: number;
  /** Stands for the text that is indexed. */
  key: string;
  record: string;
}

interface Base {
  name: string;
  /** For each document, its `key` and the digest of its record. */
  keys: string[];
  recordKeys: string[];
}

const encodeKeys = (keys: string[]): Uint8Array => Buffer.from(keys.join(' '));
const decodeKeys = (bytes: Uint8Array): string[] => new TextDecoder().decode(bytes).split(' ');

function itemOf(member: ResolvedAgent, position: number): Item {
  const { agent, definition, metadata } = member;
  // The text follows from the file, but for overrides and for a skill's name and description, which a plugin can give.
  const overrides = metadata === definition.metadata ? '' : JSON.stringify(metadata);
  const given = agent.kind === 'skill' ? definition.name + definition.purpose : agent.internal.key;
  const key = digest(
    `${FACTS_VERSION} ${agent.internal.uid} ${agent.content_hash} ${agent.format} ${given} ${overrides}`,
  );
  return { member, position, key, record: JSON.stringify(agent) };
}

function segmentOf(items: Item[], transaction: Transaction): Uint8Array {
  transaction.willProcess(items.length);
  const writer = new SegmentWriter();
  for (const { member } of items) {
    writer.add(searchDocument(member.definition, member.metadata));
    noteGarbage(member.agent.token_estimate * GARBAGE_PER_TOKEN);
  }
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
  const recordKeys = items.map(({ record }) => digest(record));
  const segment = segmentOf(items, transaction);
  noteGarbage(segment.length * 2);
  const bytes = packArrays<BaseFile>({
    segment,
    keys: encodeKeys(keys),
    recordKeys: encodeKeys(recordKeys),
    ...packTexts(items.map(({ record }) => record)),
  });
  return { name: shared.add('base', bytes), keys, recordKeys };
}

/** The saved base that is nearest to these items, if it is near enough. */
function nearestBase(items: Item[], saved: Base[], shared: SharedFiles): Base | undefined {
  const wanted = new Set(items.map(({ key }) => key));
  const changesTo = ({ keys }: Base): number =>
    keys.length + wanted.size - 2 * keys.filter((key) => wanted.has(key)).length;
  return saved
    .map((base) => ({ base, changes: changesTo(base) }))
    .filter(({ changes }) => changes <= Math.min(MOST_CHANGES, items.length * MOST_CHANGED_SHARE))
    .sort((a, b) => a.changes - b.changes)
    .find(({ base }) => shared.reuse(base.name))?.base;
}

/** One base for what is the same in every project, and one for a project that has many documents of its own. */
function chooseBases(items: Item[], shared: SharedFiles, transaction: Transaction): Base[] {
  const saved = transaction.fromScratch ? [] : savedBases(shared);
  const users = items.filter(({ member }) => member.agent.scope !== 'project');
  const projects = items.filter(({ member }) => member.agent.scope === 'project');
  return [users, projects.length > MOST_CHANGES ? projects : []]
    .filter((part) => part.length > 0)
    .map((part) => nearestBase(part, saved, shared) ?? newBase(part, shared, transaction));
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
      if (item && recordKeys[at] === digest(item.record)) recordAt.set(item, doc);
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
    ...packTexts([JSON.stringify(head), ...ownRecords.map(({ record }) => record)]),
  });
}
