import type { Status } from '../catalog/tiers.ts';

/** What an agent is doing now. Whether it should be used is its governance `status`. */
export type AgentState = 'idle' | 'running' | 'error' | 'sleeping' | 'archived';

/** Times are ISO 8601 strings throughout. */
export interface AgentRecord {
  /** Unique across sources, and stable while the agent keeps its place in its source. */
  id: string;
  sourceId: string;
  /** The source's own key for it: for a folder, the path below it. */
  sourceAgentId: string;
  /** What `get` and the Agent tool take. */
  name: string;
  displayName: string;
  description: string;
  /** The tool that it was written for, such as `claude` or `codex`. */
  runtime: string;
  teamId: string | null;
  capabilities: string[];
  pinned: boolean;
  state: AgentState;
  status: Status;
  archivedAt: string | null;
}

export interface TeamRecord {
  id: string;
  name: string;
  leaderAgentId: string | null;
  isArchived: boolean;
  agentCount: number;
  createdAt: string | null;
  updatedAt: string | null;
}

/** For Claude Code, one recorded run of an agent. */
export interface SessionRecord {
  id: string;
  sourceId: string;
  sourceSessionId: string;
  agentId: string;
  teamId: string | null;
  status: 'active' | 'idle' | 'closed';
  createdAt: string;
  updatedAt: string;
}
