import type { Directory } from '../catalog/directory.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import type { Settings, Team } from '../store/settings/settings.ts';
import { about, type Finding } from './finding.ts';

function checkMember(id: string, member: Team['members'][number], agent: IndexedAgent): Finding[] {
  const actual = {
    tier: agent.tier,
    safety_critical: agent.safety_critical ?? false,
    isolated: agent.isolated ?? false,
  };
  return (['tier', 'safety_critical', 'isolated'] as const)
    .filter((field) => member[field] !== undefined && member[field] !== actual[field])
    .map((field) =>
      about(
        agent,
        'team-mismatch',
        `team "${id}" declares ${field} ${member[field]}, and the agent has ${actual[field] ?? 'none'}`,
      ),
    );
}

/** Where the teams differ from their declared rosters. `unfetched` are agents that are known only by name. */
export function checkTeams(teams: Settings['teams'], directory: Directory, unfetched: Set<string>): Finding[] {
  const claiming = Map.groupBy(directory.agents, (agent) => agent.team);
  return Object.entries(teams).flatMap(([id, team]) => {
    if (team.archived) return [];
    const findings: Finding[] = [];
    const fault = (message: string): number =>
      findings.push({ code: 'team-mismatch', message: `team "${id}": ${message}` });
    const roster = new Set<IndexedAgent>();
    for (const member of team.members) {
      const [agent, rival] = directory.exact(member.name);
      if (!agent && unfetched.has(member.name)) continue;
      if (!agent || rival)
        fault(`its member "${member.name}" ${rival ? 'could be several agents' : 'is not registered'}`);
      else findings.push(...checkMember(id, member, agent));
      if (agent) roster.add(agent);
    }
    const isAwaited = unfetched.has(team.leader ?? '') && team.members.some(({ name }) => name === team.leader);
    if (team.leader && !isAwaited && !directory.exact(team.leader).some((agent) => roster.has(agent)))
      fault(`its leader "${team.leader}" is not on its roster`);
    const extra = (claiming.get(id) ?? []).filter((agent) => !roster.has(agent));
    return [
      ...findings,
      ...extra.map((agent) =>
        about(agent, 'team-mismatch', `it is assigned to team "${id}", and is not on its roster`),
      ),
    ];
  });
}
