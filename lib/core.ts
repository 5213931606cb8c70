// The entry for any JavaScript runtime, browsers included. Nothing reachable from here may use a Bun or Node API.
export { RegistryError } from './agent/errors.ts';
export { createRanker, type Ranked, type Ranker, type RankerDocument } from './search/ranker.ts';
export { AgentRegistry } from './sources/agent-registry.ts';
export type {
  AgentInput,
  AgentSource,
  Connection,
  SourceEvent,
  SourceHealth,
  SyncResult,
} from './sources/agent-source.ts';
export type { AgentRecord, AgentState, SessionRecord, TeamRecord } from './sources/records.ts';
