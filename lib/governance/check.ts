import { Directory, listIds } from '../catalog/directory.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import { count } from '../platform/text.ts';
import { findNearDuplicates } from '../search/query/duplicates.ts';
import { NO_CATEGORY, searchDocument } from '../store/resolve/describe.ts';
import { agentsOf, assembleFleet, type Fleet } from '../store/resolve/fleet.ts';
import type { ResolvedAgent, StoredAgent } from '../store/resolve/resolved-agent.ts';
import { unfetchedSources } from '../store/sync/source-state.ts';
import type { Transaction } from '../store/transaction.ts';
import { catalogAgents, readCatalog, renderCatalog } from './catalog.ts';
import { dependenciesOf, findCycles, unresolvedState } from './dependencies.ts';
import { checkFiles } from './file-checks.ts';
import { domainKey, domainsOf } from './filter.ts';
import { about, type CheckReport, type Finding } from './finding.ts';
import { checkTeams } from './teams.ts';

/** Each plugin is a scope of its own, and so is each folder of a project. */
function repeatedNames(stored: StoredAgent[]): Finding[] {
  const groups = Map.groupBy(
    stored,
    ({ agent, home }) => `${agent.scope === 'plugin' ? agent.source : home.key} ${agent.declared_name}`,
  );
  return [...groups.values()].map(agentsOf).flatMap(([first, ...rest]) => {
    if (!first || rest.length === 0) return [];
    const message = `the name "${first.declared_name}" is used ${rest.length + 1} times in the ${first.scope} scope: ${listIds([first, ...rest])}`;
    return { code: 'duplicate-name', agent: first.id, message };
  });
}

function ownFaults(agent: IndexedAgent, allowed: Set<string>): Finding[] {
  const unknown =
    allowed.size > 0
      ? domainsOf(agent).filter((domain) => domain !== NO_CATEGORY && !allowed.has(domainKey(domain)))
      : [];
  return [
    ...(agent.internal.faults ?? []).map((fault) =>
      about(agent, /^(override )?tier\b/.test(fault) ? 'bad-tier' : 'bad-metadata', fault),
    ),
    ...[...new Set(unknown)].map((domain) =>
      about(agent, 'bad-domain', `the domain "${domain}" is not in the "domains" setting`),
    ),
  ];
}

function dependencyErrors(agents: IndexedAgent[], directory: Directory, unfetched: Set<string>): Finding[] {
  const missing = agents.flatMap((agent) =>
    (agent.dependencies ?? []).flatMap((name) => {
      const state = unresolvedState(name, directory);
      if ((state !== 'missing' || unfetched.has(name)) && state !== 'ambiguous') return [];
      const cause = state === 'missing' ? 'is not registered' : `could be any of ${listIds(directory.exact(name))}`;
      return about(agent, 'missing-dependency', `it depends on "${name}", which ${cause}`);
    }),
  );
  const circular = findCycles(agents, directory).map((cycle) => {
    const ids = cycle.map(({ id }) => id);
    const shown = ids.length > 12 ? [...ids.slice(0, 10), `${ids.length - 11} more`, ids[0]] : ids;
    return { code: 'circular-dependency', agent: ids[0], message: `circular dependency: ${shown.join(' → ')}` };
  });
  return [...missing, ...circular];
}

function nearDuplicates(members: ResolvedAgent[]): Finding[] {
  return findNearDuplicates(members.map(({ definition }) => searchDocument(definition))).flatMap(
    ({ a, b, similarity }) => {
      const [one, other] = [members[a]?.agent, members[b]?.agent];
      return one && other
        ? about(other, 'near-duplicate', `it is much like ${one.id} (${Math.round(similarity * 100)}% alike)`)
        : [];
    },
  );
}

function agentWarnings(agent: IndexedAgent, directory: Directory, transaction: Transaction): Finding[] {
  const { stale } = agent.internal;
  if (agent.status === 'deprecated') return [];
  const deprecated = dependenciesOf(agent, directory).filter(({ status }) => status === 'deprecated');
  return [
    ...deprecated.map(({ id }) => about(agent, 'deprecated-dependency', `it depends on ${id}, which is deprecated`)),
    ...(stale && stale.from <= transaction.context.now().getTime()
      ? [about(agent, 'stale', `it is stale (${stale.reason})`)]
      : []),
    ...(transaction.settings.domains.length > 0 && agent.domain === NO_CATEGORY
      ? [about(agent, 'no-domain', 'it has no domain')]
      : []),
  ];
}

function uncheckedFiles(transaction: Transaction, fleet: Fleet, projectOnly: boolean): Finding[] {
  const sources = transaction.sources.filter(({ home }) => !projectOnly || home.scope === 'project');
  const unregistered = sources.filter(
    ({ upstream, unregistered }) => upstream.isAgentsFolder && unregistered.length > 0,
  );
  return [
    ...[...fleet.unreadable, ...(projectOnly ? [] : fleet.skippedSkills)].map((message) => ({
      code: 'unreadable',
      message,
    })),
    ...unregistered.map(({ upstream: { location: path }, unregistered: { length } }) => ({
      code: 'unregistered',
      path,
      message: `${path}: ${count(length, 'agent is', 'agents are')} not registered, so only the headers are checked`,
    })),
    ...fleet.strays.map((stray) => ({ code: 'stray-setting', message: `${stray} names no agent` })),
  ];
}

function staleCatalog(path: string, agents: IndexedAgent[], domains: string[]): Finding[] {
  const catalog = readCatalog(path);
  if (!catalog?.generated || catalog.text === renderCatalog(catalogAgents(agents), domains)) return [];
  return [{ code: 'catalog-out-of-date', path, message: `${path} is out of date; run "agent-registry catalog"` }];
}

/** Whether the fleet is in order. With `projectOnly`, as a teammate without this user's own agents would find it. */
export function checkFleet(transaction: Transaction, catalogPath: string, projectOnly: boolean): CheckReport {
  const fleet = assembleFleet(transaction);
  const stored = fleet.stored.filter(
    ({ agent, entry }) => !projectOnly || (agent.scope === 'project' && !entry.ignored),
  );
  const agents = agentsOf(stored);
  const directory = new Directory(agents);
  const { domains, teams } = transaction.settings;
  const allowed = new Set(domains.map(domainKey));
  const paths = new Map(
    stored.map(({ agent, entry, source }) => [agent.id, source?.originals.get(entry)?.file.path ?? agent.path]),
  );
  const locate = (finding: Finding): Finding => ({ ...finding, path: finding.path ?? paths.get(finding.agent ?? '') });
  const awaited = unfetchedSources(transaction.sources);
  const unfetched = new Set(awaited.flatMap((source) => source.agents));
  const files = checkFiles(transaction.sources, fleet, projectOnly);
  const errors = [
    ...files.errors,
    ...transaction.warnings.map((message) => ({ code: 'bad-settings', message })),
    ...repeatedNames(stored),
    ...agents.flatMap((agent) => ownFaults(agent, allowed)),
    ...dependencyErrors(agents, directory, unfetched),
    ...checkTeams(projectOnly ? (transaction.homeSettings.project?.values.teams ?? {}) : teams, directory, unfetched),
    ...(awaited.length > 0
      ? []
      : staleCatalog(catalogPath, agentsOf(stored.filter(({ entry }) => !entry.ignored)), domains)),
  ];
  const warnings = [
    ...files.warnings,
    ...awaited.map(({ id, commit }) => ({
      code: 'unfetched-source',
      message: `the project's source "${id}" is not fetched at ${commit.slice(0, 7)}, so only its agents' names are known; run "agent-registry sources sync"`,
    })),
    ...nearDuplicates(stored.filter(({ agent }) => agent.status !== 'deprecated')),
    ...agents.flatMap((agent) => agentWarnings(agent, directory, transaction)),
    ...uncheckedFiles(transaction, fleet, projectOnly),
  ];
  return { errors: errors.map(locate), warnings: warnings.map(locate) };
}
