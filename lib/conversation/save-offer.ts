import { splitDescription, summarize } from '../catalog/description.ts';
import type { Entry } from '../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import type { Context } from '../platform/context.ts';
import { digest } from '../platform/paths.ts';
import { packArrays, packTexts, textAt } from '../search/binary.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { type ListedFile, type Offer, openOffer, readListed } from './offer.ts';
import { conversationPath } from './state.ts';
import { writePrivately } from './upkeep.ts';

export interface Listings {
  entries: Entry[];
  /** The kinds of which `entries` has all. Of any other it has only what is new. */
  whole: Kind[];
  /** The names of the agents that the client has taken back. */
  gone?: string[];
  /** Those that can be called though they are in no listing. */
  unlisted?: IndexedAgent[];
}

/** A record of one that only the client knows. Its whole description is kept as its brief. */
function recordOf({ kind, name, description }: Entry): IndexedAgent {
  const uid = digest(`listed ${kind} ${name}`);
  return {
    ...{ id: name, kind, name, declared_name: name, summary: summarize(splitDescription(description).purpose) },
    ...{ keywords: [], category: 'general', domain: 'general', status: 'active', scope: 'user', source: 'client' },
    ...{ mode: 'in-place', format: host.id, path: '', token_estimate: 0, listing_token_estimate: 0, content_hash: '' },
    ...{ pinned: false, excluded: false, manual_only: false, runtime: false },
    internal: { uid, key: name, rank: 0, slug: name, listingBytes: 0, brief: description, listed: { name } },
  } as unknown as IndexedAgent;
}

async function segmentOf(records: IndexedAgent[]): Promise<Uint8Array> {
  if (records.length === 0) return new Uint8Array();
  const { buildSegment } = await import('../search/build/segment-writer.ts');
  return buildSegment(
    records.map(({ kind, name, internal }) => {
      const { purpose, examples } = splitDescription(internal.brief ?? '');
      return { kind, name, description: purpose, examples, body: '' };
    }),
  );
}

/** What earlier listings of the conversation hold, and these do not replace. */
function stillListed(index: RegistryIndex, file: ListedFile, { entries, whole, gone = [] }: Listings): IndexedAgent[] {
  const uids = new Set(textAt(file, 0).split(' '));
  const others = Array.from({ length: file.textStarts.length - 2 }, (_, at) => JSON.parse(textAt(file, at + 1)));
  const replaced = new Set([...entries.map(({ kind, name }) => kind + name), ...gone.map((name) => `agent${name}`)]);
  return [...index.agents('all'), ...(others as IndexedAgent[])].filter(
    ({ kind, internal }) =>
      uids.has(internal.uid) && !whole.includes(kind) && !replaced.has(kind + internal.listed?.name),
  );
}

/** Adds a client's listings to what the conversation may be offered, and saves that for its later prompts. */
export async function saveOffer(
  index: RegistryIndex,
  context: Context,
  conversation: string,
  listings: Listings,
): Promise<Offer> {
  const earlier = listings.whole.length < 2 ? readListed(context, conversation) : undefined;
  const unregistered = new Set(index.header.reserved);
  const isOurs = ({ kind, name, builtIn, record }: Entry): boolean =>
    !builtIn && (record !== undefined || kind === 'skill' || !unregistered.has(name));
  const records = [
    ...(earlier ? stillListed(index, earlier, listings) : []),
    ...listings.entries.filter(isOurs).map((entry) => entry.record ?? recordOf(entry)),
    ...(listings.unlisted ?? []),
  ];
  const others = records.filter(({ path }) => !path);
  const uids = ` ${records.map(({ internal }) => internal.uid).join(' ')} `;
  const file = { segment: await segmentOf(others), ...packTexts([uids, ...others.map((one) => JSON.stringify(one))]) };
  writePrivately(conversationPath(context, conversation, 'listed'), packArrays<ListedFile>(file));
  return openOffer(index, file);
}
