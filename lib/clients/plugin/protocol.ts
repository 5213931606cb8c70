// What a plugin that runs inside another client asks of us. Each question is one run of Bun, with JSON in and out.
import type { Kind } from '../../catalog/record.ts';

/** The plugin's file is a copy, so it may be older than the product that answers it. */
export const PROTOCOL_VERSION = 1;

export const SEARCH_TOOL = {
  name: 'agent_registry_search',
  description: 'Finds the installed skills and agents that fit a task, with their descriptions.',
  parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
};

/** One agent or skill that the client lists. */
export interface ListItem {
  kind: Kind;
  name: string;
  description: string;
  /** A skill's file. */
  path?: string;
  /** Its entry, as the client writes it. */
  text: string;
  /** The part of its description that the client sends even when it is hidden. */
  kept?: string;
  /** The plugin cannot change its entry, so it is only suggested and found. */
  stays?: boolean;
}

/** What a conversation's model can load. */
export interface Lists {
  conversation: string;
  items: ListItem[];
  /** Whether the model may call the search tool. */
  canSearch: boolean;
  isSubagent?: boolean;
}

export interface Replacements {
  /** What replaces the entries of a kind. A kind that is absent stays as the client wrote it. */
  texts: Partial<Record<Kind, string>>;
  needsSearch: boolean;
}

/** A prompt, and what the plugin has seen of its conversation, oldest first. */
export interface PluginTurn {
  /** A skill that the user called comes as `/name`. */
  prompt: string;
  previous: string[];
  files: string[];
  /** The names of those that were loaded or run. */
  loaded: string[];
}

/** By its name, each question and its answer. Any answer may be missing, and the client's text then stays whole. */
export interface Questions {
  /** `note` is for the user. */
  prompt: [Lists & { turn?: PluginTurn }, { listing: Replacements; suggestion?: string; note?: string }];
  /** For a client whose entries must be hidden before there is a conversation. */
  worthHiding: [{ items: ListItem[] }, boolean];
  search: [Lists & { query: string }, string];
  used: [{ conversation: string; item: ListItem }, undefined];
}

export type Question = keyof Questions;

export type Request<Name extends Question = Question> = Questions[Name][0] & {
  version: number;
  question: Name;
  cwd: string;
};

export type Ask = <Name extends Question>(
  question: Name,
  input: Questions[Name][0],
) => Promise<Questions[Name][1] | undefined>;
