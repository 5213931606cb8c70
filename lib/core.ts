// The entry for any JavaScript runtime, browsers included. Nothing reachable from here may use a Bun or Node API.

export { AgentRegistry } from './api/agent-registry.ts';
export type {
  AgentInput,
  AgentSource,
  Connection,
  SourceEvent,
  SourceHealth,
  SyncResult,
} from './api/agent-source.ts';
export type { AgentRecord, AgentState, SessionRecord, TeamRecord } from './api/records.ts';
export { RegistryError } from './platform/errors.ts';
export { createRanker, type Ranked, type Ranker, type RankerDocument } from './search/ranker.ts';
