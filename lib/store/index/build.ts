import { isShadowed, type Listed } from '../../agent/record.ts';
import { describeError } from '../../platform/errors.ts';
import { writeAtomic } from '../../platform/files.ts';
import { digest } from '../../platform/paths.ts';
import { buildSegment } from '../../search/build/segment-writer.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { learntModel } from '../../search/model/learnt.ts';
import type { SearchDocument } from '../../search/types.ts';
import type { Home } from '../home/home.ts';
import { placePins } from '../migrate/pins.ts';
import { applyOverrides } from '../resolve/apply-settings.ts';
import { searchDocument } from '../resolve/describe.ts';
import { agentsOf, assembleFleet, type Fleet, storedIn } from '../resolve/fleet.ts';
import { reservedNames, settleListing, unregisteredCost } from '../resolve/listing.ts';
import { assignNames } from '../resolve/naming.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { recordChanges } from '../state/history.ts';
import { healthOf, recordSyncs, sourcesInUse } from '../sync/source-status.ts';
import type { Transaction } from '../transaction.ts';
import { projectNews } from './project-effects.ts';
import { writeRegistryFile } from './registry-file.ts';
import { type IndexHeader, indexPath, packIndexFile, RECORDS_VERSION, RegistryIndex } from './registry-index.ts';
import { placeOf, type SavedFingerprint } from './saved-fingerprint.ts';

const UNFINDABLE: SearchDocument = { name: '', description: '', examples: '', body: '' };

/** One home's agents, named as if there were no other home. So they read the same from every project. */
function namedAlone(home: Home, transaction: Transaction, only?: (member: StoredAgent) => boolean): StoredAgent[] {
  const stored = storedIn(home, transaction).filter(only ?? Boolean);
  const own = transaction.sources.filter((source) => source.home === home && source.upstream.isAgentsFolder);
  assignNames(stored, reservedNames(own));
  return stored;
}

/** Writes the files of a project that derive from its home: `registry.json` and the pinned agents. */
export function writeProjectFiles(home: Home, transaction: Transaction): void {
  if (!transaction.mayWrite(home) || home.team?.isElsewhere) return;
  const isShared = ({ entry }: StoredAgent): boolean => entry.shared !== undefined && !entry.ignored;
  if (home.team?.exists) writeRegistryFile(home, namedAlone(home, transaction, isShared));
  pinsOf(home, namedAlone(home, transaction), transaction);
}

function pinsOf(home: Home, stored: StoredAgent[], transaction: Transaction): Map<string, Listed> {
  try {
    return placePins(home, stored, transaction);
  } catch (error) {
    transaction.warnings.push(`Pinned agents could not be listed: ${describeError(error)}`);
    return new Map();
  }
}

/** Writes what the user's home keeps about one home. Returns its pins. */
function deriveFromHome(home: Home, transaction: Transaction): Map<string, Listed> {
  const stored = namedAlone(home, transaction);
  if (!transaction.dryRun && home.distance === 0 && (home.exists || home.scope === 'user')) {
    if (home.scope === 'user') transaction.fingerprint.add(writeRegistryFile(home, stored));
    applyOverrides(stored, transaction.homeSettings[home.scope]?.values.overrides ?? {});
    const states = stored.map(({ agent, metadata }) => ({
      agent,
      state: digest(JSON.stringify([agent.content_hash, agent.team, metadata])),
    }));
    recordChanges(transaction.context, home.scope, states);
  }
  return pinsOf(home, stored, transaction);
}

/** A project that adds nothing to the user's index has the same index, which is worth building only once. */
let lastBuilt: { key: string; bytes: Uint8Array } | undefined;

function indexOf(fleet: Fleet, header: IndexHeader): Uint8Array {
  const members = [...fleet.members, ...fleet.skills];
  const attachments = {
    header: JSON.stringify(header),
    payloads: members.map(({ agent }) => JSON.stringify(agent)),
  };
  const key = digest(attachments.header + attachments.payloads.map(digest).join(''));
  if (lastBuilt?.key !== key) {
    const documents = members.map(({ agent, definition, metadata }) =>
      agent.excluded || isShadowed(agent) ? { ...UNFINDABLE, kind: agent.kind } : searchDocument(definition, metadata),
    );
    lastBuilt = {
      key,
      bytes: packIndexFile(learntModel(), buildSegment(documents), attachments.header, attachments.payloads),
    };
  }
  return lastBuilt.bytes;
}

function saveIndex(transaction: Transaction, fleet: Fleet, bytes: Uint8Array): void {
  const { context, fingerprint } = transaction;
  writeAtomic(indexPath(context, 'index.bin'), bytes, { permissions: 0o600 });
  fingerprint.add(indexPath(context, 'index.bin'));
  const expiries = fleet.members.flatMap(({ agent }) => (agent.expires_at ? Date.parse(agent.expires_at) : []));
  const saved: SavedFingerprint = {
    indexVersion: INDEX_VERSION,
    project: context.project,
    place: placeOf(context),
    packageRoot: context.packageRoot,
    usesBundled: fleet.members.length > fleet.stored.length,
    expires: expiries.sort((a, b) => a - b)[0],
    paths: [...fingerprint.signatures.keys()],
    signatures: [...fingerprint.signatures.values()],
  };
  writeAtomic(indexPath(context, 'stamp.json'), JSON.stringify(saved));
}

/** Derives everything from a transaction that is in step: each home's `registry.json`, history and pins, and the index. */
export function buildRegistryIndex(transaction: Transaction): RegistryIndex {
  const pins = new Map(transaction.homes.flatMap((home) => [...deriveFromHome(home, transaction)]));
  const fleet = assembleFleet(transaction);
  settleListing(fleet, pins);
  if (!transaction.dryRun) recordSyncs(transaction);

  const { threshold, suggestions, catalog_budget, enforce, enforce_allow, skills, start_line, suggestion_note } =
    transaction.settings;
  const outOfReach = healthOf(sourcesInUse(transaction), transaction.context).flatMap(({ message }) =>
    message ? `${message}; its agents are served as last synced` : [],
  );
  const bytes = indexOf(fleet, {
    version: RECORDS_VERSION,
    settings: { threshold, suggestions, catalog_budget, enforce, enforce_allow, skills, start_line, suggestion_note },
    agentCount: fleet.members.length,
    skippedSkills: fleet.skippedSkills.slice(0, 50),
    reserved: [...fleet.reserved.keys()],
    unregistered: unregisteredCost(transaction.sources, agentsOf(fleet.members)),
    warnings: transaction.warnings,
    news: projectNews(fleet, transaction),
    partial: [transaction.projectFault ?? [], transaction.partial, fleet.unreadable, outOfReach].flat().slice(0, 50),
    startersOnly: fleet.members.every(({ agent }) => agent.mode === 'bundled' && agent.category === 'starter'),
  });
  if (!transaction.dryRun) saveIndex(transaction, fleet, bytes);
  return new RegistryIndex(bytes);
}
