import type { Listed } from '../../catalog/record.ts';
import { describeError } from '../../platform/errors.ts';
import { digest } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { placePins } from '../move/pins.ts';
import { applyOverrides } from '../resolve/apply-settings.ts';
import { agentsIn, agentsOf, assembleFleet } from '../resolve/fleet.ts';
import { reservedNames, settleListing, unregisteredCost } from '../resolve/listing.ts';
import { assignNames } from '../resolve/naming.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { recordChanges } from '../state/history.ts';
import { healthOf, recordSyncs, sourcesInUse } from '../sync/source-status.ts';
import type { Transaction } from '../transaction.ts';
import { packIndex } from './pack-index.ts';
import { projectNews } from './project-effects.ts';
import { writeRegistryFile } from './registry-file.ts';
import { type IndexHeader, RECORDS_VERSION, RegistryIndex } from './registry-index.ts';
import { saveIndex } from './save-index.ts';
import { SharedFiles } from './shared-files.ts';

/** Copies of one home's agents, named as if there were no other home. So they read the same from every project. */
function namedAlone(members: StoredAgent[], home: Home, transaction: Transaction): StoredAgent[] {
  const stored = members.map((member) => ({
    ...member,
    agent: { ...member.agent, internal: { ...member.agent.internal } },
  }));
  const own = transaction.sources.filter((source) => source.home === home && source.upstream.isAgentsFolder);
  assignNames(stored, reservedNames(own));
  return stored;
}

/** Writes the files of a project that derive from its home: `registry.json` and the pinned agents. */
export function writeProjectFiles(home: Home, transaction: Transaction): void {
  if (!transaction.mayWrite(home) || home.team?.isElsewhere) return;
  const isShared = ({ entry }: StoredAgent): boolean => entry.shared !== undefined && !entry.ignored;
  const { stored } = agentsIn(home, transaction);
  if (home.team?.exists) writeRegistryFile(home, namedAlone(stored.filter(isShared), home, transaction));
  pinsOf(home, namedAlone(stored, home, transaction), transaction);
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
function deriveFromHome(home: Home, members: StoredAgent[], transaction: Transaction): Map<string, Listed> {
  const stored = namedAlone(members, home, transaction);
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

/**
 * Derives everything from a transaction that is in step: each home's `registry.json`, history and pins, and the index.
 * Returns a way to open that index, since mapping a large one takes address space that a command may not need to spend.
 */
export function buildRegistryIndex(transaction: Transaction): () => RegistryIndex {
  const homes = transaction.homes.map((home) => ({ home, ...agentsIn(home, transaction) }));
  const pins = new Map(homes.flatMap(({ home, stored }) => [...deriveFromHome(home, stored, transaction)]));
  transaction.noteGarbage();
  const fleet = assembleFleet(transaction, homes);
  settleListing(fleet, pins);
  if (!transaction.dryRun) recordSyncs(transaction);

  const {
    threshold,
    suggestions,
    catalog_budget,
    description_budget,
    enforce,
    enforce_allow,
    skills,
    start_line,
    suggestion_note,
  } = transaction.settings;
  const outOfReach = healthOf(sourcesInUse(transaction), transaction.context).flatMap(({ message }) =>
    message ? `${message}; its agents are served as last synced` : [],
  );
  const header: IndexHeader = {
    version: RECORDS_VERSION,
    settings: {
      threshold,
      suggestions,
      catalog_budget,
      description_budget,
      enforce,
      enforce_allow,
      skills,
      start_line,
      suggestion_note,
    },
    agentCount: fleet.members.length,
    skippedSkills: fleet.skippedSkills.slice(0, 50),
    reserved: [...fleet.reserved.keys()],
    unregistered: unregisteredCost(transaction.sources, agentsOf(fleet.members)),
    warnings: transaction.warnings,
    news: projectNews(fleet, transaction),
    partial: [transaction.projectFault ?? [], transaction.partial, fleet.unreadable, outOfReach].flat().slice(0, 50),
    startersOnly: fleet.members.every(({ agent }) => agent.mode === 'bundled' && agent.category === 'starter'),
  };
  const shared = new SharedFiles(transaction.context, transaction.dryRun);
  const bytes = packIndex([...fleet.members, ...fleet.skills], header, shared, transaction);
  if (!transaction.dryRun) saveIndex(transaction, fleet, bytes, shared);
  return () => new RegistryIndex(bytes, (name) => shared.peek(name));
}
