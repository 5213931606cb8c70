import { Directory } from '../catalog/directory.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import { archivedContent } from '../store/home/archive.ts';
import { Home } from '../store/home/home.ts';
import { definitionOf } from '../store/home/parse-file.ts';
import { uidOf } from '../store/resolve/describe.ts';
import type { Settings } from '../store/settings/settings.ts';
import { lastKnown } from '../store/state/history.ts';
import { Transaction } from '../store/transaction.ts';
import { clientName } from '../store/use/record.ts';
import { readRuns } from '../store/use/update.ts';
import type { AgentRecord, AgentState, SessionRecord, TeamRecord } from './records.ts';

/** A run with no recorded end has most likely been cut short by then. */
const ACTIVE_MS = 60 * 60 * 1000;

export function sessionRecords(agents: IndexedAgent[], context: Context): SessionRecord[] {
  const byName = new Map(agents.map((agent) => [clientName(agent), agent]));
  return readRuns(context).flatMap(({ id, name, at, ended }) => {
    const agent = byName.get(name);
    if (!agent) return [];
    return {
      id: `${agent.source}:${id}`,
      sourceId: agent.source,
      sourceSessionId: id,
      agentId: agent.internal.uid,
      teamId: agent.team ?? null,
      status: ended ? 'closed' : context.now().getTime() - at < ACTIVE_MS ? 'active' : 'idle',
      createdAt: new Date(at).toISOString(),
      updatedAt: new Date(ended ?? at).toISOString(),
    } as const;
  });
}

export function agentRecords(agents: IndexedAgent[], context: Context): AgentRecord[] {
  const running = new Set(
    (agents.length > 0 ? sessionRecords(agents, context) : [])
      .filter(({ status }) => status === 'active')
      .map(({ agentId }) => agentId),
  );
  const stateOf = ({ internal: { uid, stale }, status }: IndexedAgent): AgentState => {
    if (running.has(uid)) return 'running';
    if (stale?.reason.startsWith('probe:')) return 'error';
    return status === 'standby' ? 'sleeping' : 'idle';
  };
  return agents.map((agent) => ({
    id: agent.internal.uid,
    sourceId: agent.source,
    sourceAgentId: agent.internal.key,
    name: agent.id,
    displayName: agent.declared_name,
    description: agent.summary,
    runtime: agent.format,
    teamId: agent.team ?? null,
    capabilities: agent.capabilities ?? [],
    pinned: agent.pinned,
    state: stateOf(agent),
    status: agent.status,
    archivedAt: null,
  }));
}

/** A source's tombstones. */
export function archivedRecords(upstream: Upstream, context: Context): AgentRecord[] {
  const home = new Home(context, upstream.scope, new Transaction(context, { dryRun: true }));
  const live = new Set(home.live().map(({ path }) => path));
  return home.manifest.entries.flatMap((entry) => {
    const content = entry.source === upstream.id && !live.has(entry.path) ? archivedContent(entry, home) : undefined;
    const result = content && definitionOf(content, entry.key, entry.format, true);
    if (!result?.ok) return [];
    const { name, summary, metadata } = result.agent;
    const identity = {
      id: uidOf(home.key, entry.path),
      sourceId: entry.source,
      sourceAgentId: entry.key,
    };
    const display = {
      name,
      displayName: name,
      description: summary,
      runtime: entry.format,
      capabilities: metadata.capabilities ?? [],
    };
    return {
      ...identity,
      ...display,
      teamId: null,
      pinned: false,
      state: 'archived',
      status: metadata.status ?? 'active',
      archivedAt: entry.archived?.at ?? null,
    } as const;
  });
}

/** The teams that these agents are in. A team's times are those of its members. */
export function teamRecords(
  agents: IndexedAgent[],
  everyone: IndexedAgent[],
  teams: Settings['teams'],
  context: Context,
): TeamRecord[] {
  const directory = new Directory(everyone);
  const known = { ...lastKnown(context, 'user'), ...lastKnown(context, 'project') };
  const own = new Set(agents);
  return [...new Set([...Object.keys(teams), ...agents.flatMap(({ team }) => team ?? [])])].flatMap((id) => {
    const team = Object.hasOwn(teams, id) ? teams[id] : undefined;
    const rostered = (team?.members ?? [])
      .flatMap(({ name }) => directory.exact(name))
      .filter((agent) => own.has(agent));
    const members = [...new Set([...rostered, ...agents.filter((agent) => agent.team === id)])];
    const times = (field: 'addedAt' | 'updatedAt'): string[] =>
      members.flatMap(({ internal }) => known[internal.uid]?.[field] ?? []).sort();
    if (members.length === 0) return [];
    return {
      id,
      name: team?.name ?? id,
      leaderAgentId: (team?.leader && directory.exact(team.leader)[0]?.internal.uid) || null,
      isArchived: team?.archived ?? false,
      agentCount: members.length,
      createdAt: times('addedAt')[0] ?? null,
      updatedAt: times('updatedAt').at(-1) ?? null,
    };
  });
}
