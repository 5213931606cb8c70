import type { PrivilegedFields, RunFields } from '../../agent/definition.ts';
import type { Listed } from '../../agent/record.ts';

/** The prompt of a spawn that only asks whether a rule denies a name. It never starts an agent. */
export const PROBE = 'agent-registry: is this agent type denied?';

export interface AgentSpec extends RunFields, PrivilegedFields {
  name: string;
  description: string;
  prompt: string;
}

/** What the SessionStart hook leaves for the mod. A file spares the start of a second process. */
export interface HideNote {
  /** The mod's mark for one start, so that a note from an earlier one hides nothing. */
  start: string;
  /** The listing's entries to leave out, as `source name`. */
  hide: string[];
}

export function hideNotePath(config: string, conversation: string): string {
  return `${config}/agent-registry/state/v1/conversations/${conversation.replace(/[^\w-]/g, '_').slice(0, 100)}.hide`;
}

/** How to run the agent that a call names. */
export interface BridgeAnswer {
  deny?: string;
  /** The client's own agent to call, if it did load it. */
  native?: Listed;
  /** The agent to register otherwise. */
  spec?: AgentSpec;
  /** The names under which a deny rule could mean it. */
  ruleNames?: string[];
}
