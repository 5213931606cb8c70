import type { ResolvedAgent } from '../store/resolve/resolved-agent.ts';

export type RequirementKind = 'command' | 'env' | 'mcp_server' | 'skill' | 'service';

/** Says whether this machine has something. Undefined: it cannot tell. */
export type Machine = (kind: RequirementKind, name: string) => boolean | undefined;

export interface ProbeResult {
  agent_id: string;
  /** `unverifiable`: nothing was found missing, but not everything could be looked at. */
  status: 'verified' | 'failed' | 'unverifiable';
  checks: { kind: RequirementKind; name: string; result: 'ok' | 'missing' | 'unknown' }[];
}

/** What an agent needs: what it declares, and the skills and named MCP servers of its Claude Code fields. */
function requirementsOf({ metadata, definition }: ResolvedAgent): Record<RequirementKind, string[]> {
  const { requires = {}, services = [] } = metadata;
  const named = (definition.privileged.mcpServers ?? []).filter((server) => typeof server === 'string');
  return {
    command: requires.commands ?? [],
    env: requires.env ?? [],
    mcp_server: [...(requires.mcp_servers ?? []), ...named],
    skill: [...(requires.skills ?? []), ...(definition.run.skills ?? [])],
    service: services,
  };
}

export function probeAgent(member: ResolvedAgent, has: Machine): ProbeResult {
  const checks = Object.entries(requirementsOf(member)).flatMap(([key, names]) =>
    [...new Set(names)].map((name): ProbeResult['checks'][number] => {
      const kind = key as RequirementKind;
      const found = has(kind, name);
      // If someone wrote `TOKEN=secret`, the value must not be printed or stored.
      return {
        kind,
        name: kind === 'env' ? name.replace(/=.*/, '') : name,
        result: found === undefined ? 'unknown' : found ? 'ok' : 'missing',
      };
    }),
  );
  const results = new Set(checks.map(({ result }) => result));
  const status = results.has('missing')
    ? 'failed'
    : results.has('unknown') || checks.length === 0
      ? 'unverifiable'
      : 'verified';
  return { agent_id: member.agent.id, status, checks };
}
