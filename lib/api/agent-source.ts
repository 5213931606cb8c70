import type { Connection, SourceHealth } from '../store/sources/health.ts';
import type { AgentRecord, AgentState, SessionRecord, TeamRecord } from './records.ts';

export type { Connection, SourceHealth };

export interface SyncResult {
  upserted: number;
  archived: number;
  durationMs: number;
  at: string;
}

export type SourceEvent =
  | { type: 'agent-upserted'; agent: AgentRecord }
  | { type: 'agent-status'; agentId: string; state: AgentState }
  | { type: 'agent-archived'; agentId: string }
  | { type: 'sync-complete'; result: SyncResult }
  | { type: 'connection'; connection: Connection };

export interface AgentInput {
  name: string;
  description: string;
  /** The system prompt. */
  prompt: string;
  tools?: string[];
  model?: string;
}

/** One place that agents come from. An `id` parameter takes a record's `id` or its `sourceAgentId`. */
export interface AgentSource {
  readonly id: string;

  /** Reads of a source that was added are served from the store while its upstream is gone. */
  listAgents(options?: { includeArchived?: boolean }): Promise<AgentRecord[]>;
  getAgent(id: string): Promise<AgentRecord | null>;
  listTeams(): Promise<TeamRecord[]>;
  listSessions(): Promise<SessionRecord[]>;

  /** Writes go to the upstream and are mirrored. They reject when it is absent or read-only. */
  createAgent(input: AgentInput): Promise<AgentRecord>;
  updateAgent(id: string, changes: Partial<AgentInput>): Promise<AgentRecord>;
  archiveAgent(id: string): Promise<void>;
  /** `name` picks a file of a workspace. Any other agent is one file, and needs none. */
  readFile(id: string, name?: string): Promise<string>;
  writeFile(id: string, name: string | undefined, content: string): Promise<void>;

  /** Syncs, then keeps syncing as the upstream changes. */
  start(): Promise<void>;
  /** Stops that, and ends every `events()` iteration. */
  stop(): Promise<void>;
  health(): Promise<SourceHealth>;
  /** Idempotent. An added source that cannot be reached stays as it is, and `health()` says why. */
  sync(): Promise<SyncResult>;
  events(): AsyncIterable<SourceEvent>;
}
