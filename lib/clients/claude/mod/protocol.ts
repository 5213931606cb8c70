// What the mod and our Bun processes tell each other.
import type { PrivilegedFields, RunFields } from '../../../catalog/definition.ts';
import type { Listed } from '../../../catalog/record.ts';
import type { Callable, Limits } from './limits.ts';

export const NOTE_VERSION = 1;
/** Claude Code puts the plugin's name before each agent type that the mod registers. */
export const OUR_PREFIX = 'agent-registry:';
export const SEARCH_TOOL = 'mcp__agent-registry__search';
export const SEARCH_TOOL_SPEC = {
  name: 'search',
  description: "Finds the user's unlisted agents and skills by kind of work and technology.",
  inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
};

/**
 * How a conversation unlists. `listing`: the mod rewrites the listings' text. `policy`: an organisation's policy skips
 * that rewrite, so the mod withholds the user's agents one by one. `none`: there is no mod.
 */
export type Hiding = 'listing' | 'policy' | 'none';

/** One agent or skill, as far as the mod needs to know it. */
export interface Item extends Callable {
  id: string;
  /** The start of its line among the names. */
  label: string;
  /** What Claude is told of it: its whole entry, its name, only that one more exists, or nothing. */
  show: 'entry' | 'name' | 'count' | 'nothing';
  /** It stands for this many that are only counted. */
  weight?: number;
  /** The client's entry for it, when the client runs it. Without one, it runs from the store. */
  listed?: Listed;
  /** How many lines that entry has, if more than one. */
  lines?: number;
  /** A kept skill's entry. The client may have dropped the description before the mod is asked. */
  entry?: string;
  /** The content hash of an agent that was moved out of the client's folders. */
  moved?: string;
  /** Its file came back after the client had read its agents. */
  isLate?: true;
  /** The agent that a forked skill runs as. */
  runsAs?: string;
}

/** All that the mod needs for one conversation. Under a policy the start hook leaves it in a file. */
export interface Note {
  version: number;
  items: Item[];
  /** How many categories of each kind get a line of their own. */
  labels: number;
  /** The start hook could not tell that the mod was there, and has named the stored agents itself. */
  storedAreNamed?: boolean;
  /** The conversation goes on from an earlier one, and has the names already. */
  continues?: boolean;
  /** Something that Claude may be offered has no description in a listing. */
  needsSearch: boolean;
  /** Nothing about this start could make the client load other agents or skills than the index expects. */
  isPlain?: boolean;
  /** The CLI as Claude should type it. */
  command: string;
  enforce: boolean;
  start: Start;
  startPath: string;
  /** Where the prompt hook notes what it has suggested. */
  suggestedPath: string;
}

/** How a conversation began. The start hook records it, and the mod adds what it learns from the client. */
export interface Start {
  at: number;
  /** The mod was there. */
  mod: boolean;
  /** The hook ran and there was a saved index, so agents may be hidden. */
  ready: boolean;
  /** These two are missing from the records of release 0.1. */
  hiding?: Hiding;
  limits?: Limits;
}

export interface AgentSpec extends RunFields, PrivilegedFields {
  name: string;
  description: string;
  prompt: string;
}

/** A run's start or end, or the use of a skill. */
export interface RunEvent {
  at: number;
  event: 'started' | 'ended' | 'read';
  agent: string;
  run?: string;
}

/** Each question that the mod can put to Bun, with its answer. */
export interface Bridge {
  start: [{ source: string; agent_type?: string }, { note?: Note; systemMessage?: string }];
  /** Asked by the prompt hook, where there is no mod. */
  refresh: [object, undefined];
  note: [{ hiding: Hiding; agent_type?: string }, Note];
  /** How to run a name that the client has not loaded. `available` are the names that it has. */
  call: [{ name: string; available: string[]; limits: Limits }, CallAnswer];
  specs: [{ uids: string[] }, { agents: StoredSpec[] }];
  search: [{ query: string; limits: Limits }, { text: string }];
  status: [Activity, { text: string }];
}

/** What the mod has seen of a conversation. */
export interface Activity {
  runs: string[];
  /** Without a note the mod unlists nothing. */
  hasNote: boolean;
  /** The length of the first listing of agents, before and after the rewrite. */
  listingChars?: [number, number];
}

/** A stored agent, ready to register. `name` is the one that the client would know its file by. */
export interface StoredSpec {
  uid: string;
  name: string;
  spec: AgentSpec;
}

export type CallAnswer = { deny: string } | { rename: string } | StoredSpec;

const statePath = (config: string, path: string): string => `${config}/agent-registry/state/v1/${path}`;
const fileName = (text: string): string => text.replace(/[^\w-]/g, '_').slice(0, 100);

export function notePath(config: string, conversation: string): string {
  return statePath(config, `conversations/${fileName(conversation)}.note`);
}

/** The mod cannot append to a file, so each event gets one. The next start moves them to the usage log. */
export function runEventPath(config: string, { at, event, agent, run }: RunEvent): string {
  return statePath(config, `runs/${at}-${event}-${fileName(run ?? agent)}.json`);
}
