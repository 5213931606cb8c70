import type { AgentFormat } from './definition.ts';
import type { Metadata } from './metadata.ts';
import type { Status } from './tiers.ts';

export type Scope = 'project' | 'user' | 'plugin' | 'package';

/** A slash command is a skill. */
export type Kind = 'agent' | 'skill';

/** How the registry came to hold a file. `bundled` ones are read where they lie, beside the code. */
export type Mode = 'copy' | 'move' | 'import' | 'runtime' | 'bundled';

/** An agent as commands print it and the library returns it. Every field here is public. */
export interface Agent extends Omit<Metadata, 'domain' | 'status'> {
  /** Unique, and safe to type and to call. */
  id: string;
  kind: Kind;
  /** Unique: the declared name, or the id where another agent has first claim to that name. */
  name: string;
  declared_name: string;
  summary: string;
  keywords: string[];
  category: string;
  domain: string;
  status: Status;
  team?: string;
  scope: Scope;
  source: string;
  mode: Mode;
  format: AgentFormat;
  /** The registry's own copy. */
  path: string;
  token_estimate: number;
  listing_token_estimate: number;
  content_hash: string;
  tools?: string[];
  model?: string;
  pinned: boolean;
  excluded: boolean;
  manual_only: boolean;
  runtime: boolean;
  expires_at?: string;
}

/** An entry of Claude Code's agent listing. `source` is the client's word for where it was loaded from. */
export interface Listed {
  name: string;
  source: 'userSettings' | 'projectSettings' | 'plugin';
}

/** What only the product needs to know of an agent. */
export interface Internals {
  /** Survives renames and clashes, so counts and history can refer to it. */
  uid: string;
  /** Its path below its source. */
  key: string;
  /** Lower wins a name. */
  rank: number;
  /** The name made safe. */
  slug: string;
  aliases?: string[];
  /** Bytes of request that its line in the listing takes; 0 if Claude Code never listed it. */
  listingBytes: number;
  /** Set while Claude Code loads a file of it. */
  listed?: Listed;
  /** Claude Code runs that file as written when called by the listed name. */
  native?: true;
  /** It keeps `hooks`, `mcpServers` and `permissionMode` when run from the store. */
  trusted?: true;
  /** A permission rule of the user's denies it. */
  denied?: true;
  /** The time, in milliseconds, from which it is stale, and why. */
  stale?: { from: number; reason: string };
  faults?: string[];
  clientFault?: string;
}

export interface IndexedAgent extends Agent {
  internal: Internals;
}

export function publicAgent({ internal: _, ...agent }: IndexedAgent): Agent {
  return agent;
}

/** Whether Claude may be told of it unasked. */
export function isSuggestible(agent: IndexedAgent): boolean {
  return !agent.excluded && agent.status !== 'deprecated' && !agent.manual_only && !agent.internal.denied;
}
