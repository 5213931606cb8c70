import type { AgentFormat } from './definition.ts';
import type { Metadata } from './metadata.ts';
import type { Status } from './tiers.ts';

export type Scope = 'project' | 'user' | 'plugin' | 'package';

/** A slash command is a skill. */
export type Kind = 'agent' | 'skill';

export const KIND_CHOICES = ['agent', 'skill', 'all'] as const;
export type KindChoice = (typeof KIND_CHOICES)[number];

/** How the registry came to hold a file. It has no copy of a `bundled` agent, nor of a plugin's or a skill (`in-place`). */
export type Mode = 'copy' | 'move' | 'import' | 'runtime' | 'bundled' | 'in-place';

/** An agent or a skill as commands print it and the library returns it. Every field here is public. */
export interface Agent extends Omit<Metadata, 'domain' | 'status'> {
  /** Unique within its kind. It is what the Agent tool, or for a skill the Skill tool, takes. */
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
  /** The file to edit: the original, or the registry's file where there is none on this machine. */
  path: string;
  token_estimate: number;
  listing_token_estimate: number;
  content_hash: string;
  tools?: string[];
  model?: string;
  /** Of a skill: the ids of the clients that can load it from where it lies. */
  clients?: string[];
  pinned: boolean;
  excluded: boolean;
  manual_only: boolean;
  runtime: boolean;
  expires_at?: string;
}

/** An entry of one of the host's listings. */
export interface Listed {
  name: string;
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
  /** Its description, cut to what it does, when to use it and when not to. */
  brief: string;
  /** The probability that its description says when to act, and is not about a subject. */
  situational: number;
  /** The technologies that it is for, as `subjectOf` gives them. */
  subject: number[];
  /** A skill with `user-invocable: false`, which only the model can start. */
  modelOnly?: true;
  /** Bytes of request that its line in the listing takes; 0 if Claude Code never listed it. */
  listingBytes: number;
  /** Set while Claude Code loads a file of it. A skill lacks it when another has its name, and then cannot be called. */
  listed?: Listed;
  /** What clients call a skill, by the client's id, where that is not the skill's id. */
  names?: Record<string, string>;
  /** A skill's entry in the listing, if the client lists it at all. */
  entry?: string;
  /** How many lines an agent's entry in the listing has, if more than one. */
  lines?: number;
  /** The folder of its plugin. */
  pluginRoot?: string;
  /** A skill with `paths`: the client loads it only once Claude has touched such a file. */
  conditional?: true;
  /** Claude Code runs that file when called by the listed name. */
  native?: true;
  /** That file is a generated one, whose description is a placeholder unless the agent is pinned. */
  generated?: true;
  /** It is enabled, but the client has no file here that runs it as it is now. */
  unserved?: true;
  /** It is unserved because another has its name, and the user has disabled that one, so it is offered instead. */
  standsIn?: true;
  /** The file to read, where `path` does not hold the agent's text as it is, such as a workspace's folder. */
  snapshot?: string;
  /** It keeps `hooks`, `mcpServers` and `permissionMode` when run from the store. */
  trusted?: true;
  /** A permission rule of the user's denies it. */
  denied?: true;
  /** The time, in milliseconds, from which it is stale, and why. */
  stale?: { from: number; reason: string };
  faults?: string[];
  /** Why Claude Code drops or misreads its file, which lies where the client looks. */
  clientFault?: string;
  /** The client does not load that file at all. */
  clientDrops?: true;
}

export interface IndexedAgent extends Agent {
  internal: Internals;
}

/** The file that holds an agent's or a skill's text. */
export function textPath({ path, internal }: IndexedAgent): string {
  return internal.snapshot ?? path;
}

export function publicAgent({ internal: _, ...agent }: IndexedAgent): Agent {
  return agent;
}

export function nounFor(kind: KindChoice = 'agent'): string {
  return kind === 'all' ? 'agent or skill' : kind;
}

export function isOfKind({ kind }: Agent, wanted: KindChoice = 'agent'): boolean {
  return wanted === 'all' || kind === wanted;
}

/** Whether it is a skill that no client loads, mostly because another has its name. */
export function isShadowed(agent: IndexedAgent): boolean {
  return agent.clients?.length === 0;
}

/** Whether a client's model may be told of it unasked. Without `client` that is the host's. */
export function isSuggestible(agent: IndexedAgent, { client }: { client?: string } = {}): boolean {
  const { listed, conditional, denied } = agent.internal;
  const isInHost = (agent.kind === 'agent' || listed !== undefined) && !conditional && !denied;
  const canLoad = client ? agent.clients?.includes(client) !== false : isInHost;
  return canLoad && !agent.excluded && agent.status !== 'deprecated' && !agent.manual_only;
}
