import type { PrivilegedFields, RunFields } from '../agent/definition.ts';
import type { Listed } from '../agent/record.ts';

/** The prompt of a spawn that only asks whether a rule denies a name. It never starts an agent. */
export const PROBE = 'agent-registry: is this agent type denied?';

export interface AgentSpec extends RunFields, PrivilegedFields {
  name: string;
  description: string;
  prompt: string;
}

export type BridgeQuestion = { ask: 'hide' } | { ask: 'run'; name: string };

export interface BridgeAnswer {
  /** The listing's entries to leave out, as `source name`. */
  hide?: string[];
  deny?: string;
  /** The client's own agent to call, if it did load it. */
  native?: Listed;
  /** The agent to register otherwise. */
  spec?: AgentSpec;
  /** The names under which a deny rule could mean it. */
  ruleNames?: string[];
}
