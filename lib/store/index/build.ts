import { digest } from '../../platform/paths.ts';
import { planForProject, planForUser } from '../generated/plan.ts';
import { serve } from '../generated/serve.ts';
import type { Home } from '../home/home.ts';
import { applyOverrides } from '../resolve/apply-settings.ts';
import { agentsIn, agentsOf, assembleFleet, namedAlone } from '../resolve/fleet.ts';
import { settleListing, unregisteredCost } from '../resolve/listing.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { recordChanges } from '../state/history.ts';
import { healthOf, recordSyncs, sourcesInUse } from '../sync/source-status.ts';
import type { Transaction } from '../transaction.ts';
import { packIndex } from './pack-index.ts';
import { outdatedSources, projectNews } from './project-effects.ts';
import { writeRegistryFile } from './registry-file.ts';
import { type IndexHeader, RECORDS_VERSION, RegistryIndex } from './registry-index.ts';
import { saveIndex } from './save-index.ts';
import { SharedFiles } from './shared-files.ts';

/** Writes the files of a project that derive from its home: the generated agents and, if asked, `registry.json`. */
export function writeProjectFiles(home: Home, transaction: Transaction, withRegistry: boolean): void {
  if (!transaction.mayWrite(home) || home.team?.isElsewhere) return;
  const fetched = new Set(home.manifest.sources.map(({ id }) => id));
  const isShared = ({ entry }: StoredAgent): boolean => !entry.ignored && !fetched.has(entry.source);
  const shared = agentsIn(home, transaction).stored.filter(isShared);
  if (withRegistry && home.team?.exists) writeRegistryFile(home, namedAlone(home, transaction, shared));
  const stored = assembleFleet(transaction).stored.filter((member) => member.home === home);
  serve(new Map([[home, planForProject(stored, transaction)]]), transaction);
}

/** Writes what the user's home keeps about one home. Returns its agents, named as if there were no other. */
function deriveFromHome(home: Home, members: StoredAgent[], transaction: Transaction): StoredAgent[] {
  const stored = namedAlone(home, transaction, members);
  if (!transaction.dryRun && home.distance === 0 && (home.exists || home.team?.exists || home.scope === 'user')) {
    // A plugin's agents have no snapshot for a row to name.
    const withFiles = stored.filter(({ namespace }) => !namespace);
    if (home.scope === 'user') transaction.fingerprint.add(writeRegistryFile(home, withFiles));
    applyOverrides(stored, transaction.homeSettings[home.scope]?.values.overrides ?? {});
    const states = stored.map(({ agent, metadata }) => ({
      agent,
      state: digest(JSON.stringify([agent.content_hash, agent.team, metadata])),
    }));
    const read = new Set(transaction.sources.map(({ upstream }) => upstream.id));
    recordChanges(transaction.context, home.scope, states, read);
  }
  return stored;
}

/**
 * Derives everything from a transaction that is in step: `registry.json`, the history, generated files and the index.
 * Returns a way to open that index, since mapping a large one takes address space that a command may not need to spend.
 */
export function buildRegistryIndex(transaction: Transaction): () => RegistryIndex {
  const homes = transaction.homes.map((home) => ({ home, ...agentsIn(home, transaction) }));
  const plans = new Map(
    homes.map(({ home, stored }) => {
      const alone = deriveFromHome(home, stored, transaction);
      return [home, home.team ? [] : planForUser(alone, transaction)];
    }),
  );
  transaction.noteGarbage();
  const fleet = assembleFleet(transaction, homes);
  for (const { home, stored } of homes) if (home.team) plans.set(home, planForProject(stored, transaction));
  settleListing(fleet, serve(plans, transaction));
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
  const inUse = sourcesInUse(transaction);
  const outOfReach = healthOf(inUse, transaction.context).flatMap(({ message }, at) =>
    message ? `${message}; its agents are ${inUse[at]?.upstream.isAdded ? 'served as last synced' : 'left out'}` : [],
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
    warnings: [...transaction.warnings, ...outdatedSources(transaction)],
    news: projectNews(fleet, transaction),
    partial: [transaction.projectFault ?? [], transaction.partial, fleet.unreadable, outOfReach].flat().slice(0, 50),
    startersOnly: fleet.members.every(({ agent }) => agent.mode === 'bundled' && agent.category === 'starter'),
  };
  const shared = new SharedFiles(transaction.context, transaction.dryRun);
  const bytes = packIndex([...fleet.members, ...fleet.skills], header, shared, transaction);
  if (!transaction.dryRun) saveIndex(transaction, fleet, bytes, shared);
  return () => new RegistryIndex(bytes, (name) => shared.peek(name));
}
