import type { IndexedAgent } from '../catalog/record.ts';

export interface Finding {
  /** Stable, for scripts. docs/governance.md lists them. */
  code: string;
  message: string;
  agent?: string;
  path?: string;
}

export interface CheckReport {
  errors: Finding[];
  warnings: Finding[];
}

export function about(agent: IndexedAgent, code: string, message: string): Finding {
  return { code, agent: agent.id, message: `${agent.id}: ${message}` };
}
