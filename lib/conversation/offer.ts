// What may be suggested and found in one conversation: what the client listed there, and nothing else.
import type { IndexedAgent } from '../catalog/record.ts';
import type { Context } from '../platform/context.ts';
import { mapFile } from '../platform/map-file.ts';
import { exists } from '../platform/without-fs.ts';
import { type Texts, textAt, unpackArrays } from '../search/binary.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { conversationPath } from './state.ts';

export interface Offer {
  /** It also holds those that only the client knows, by their descriptions. */
  index: RegistryIndex;
  has(record: IndexedAgent): boolean;
  /** The client's id, unless it is the host. */
  client?: string;
}

/** The first text has the uids of all that was listed. The others are the records of `segment`'s documents. */
export interface ListedFile extends Texts {
  segment: Uint8Array;
}

export function openOffer(index: RegistryIndex, file: ListedFile): Offer {
  const uids = textAt(file, 0);
  const recordOf = (at: number): IndexedAgent => JSON.parse(textAt(file, at + 1));
  return {
    index: file.segment.length > 0 ? index.withMore(file.segment, file.textStarts.length - 2, recordOf) : index,
    has: ({ internal }) => uids.includes(` ${internal.uid} `),
  };
}

export function readListed(context: Context, conversation: string): ListedFile | undefined {
  const path = conversationPath(context, conversation, 'listed');
  try {
    return exists(path) ? unpackArrays<ListedFile>(mapFile(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined until the client's lists have been seen. */
export function savedOffer(index: RegistryIndex, context: Context, conversation: string): Offer | undefined {
  const file = readListed(context, conversation);
  try {
    return file && openOffer(index, file);
  } catch {
    // An upgrade in the middle of the conversation has changed the format of a segment.
    return file && openOffer(index, { ...file, segment: new Uint8Array() });
  }
}
