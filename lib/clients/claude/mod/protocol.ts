// What the mod asks of Bun, and the answers. Each is one line of JSON.
import type { PrivilegedFields, RunFields } from '../../../catalog/definition.ts';

export interface MenuCommand {
  name: string;
  description: string;
  source: string;
}

export interface Offered {
  agent: string;
  description: string;
  source: string;
}

export interface AgentSpec extends RunFields, PrivilegedFields {
  name: string;
  description: string;
  prompt: string;
}

export interface Prompted {
  prompt: string;
  /** How many prompts came before it. */
  position: number;
}

/** What a conversation must remember through a resume. */
export interface Note {
  hasTool?: boolean;
  /** Under a policy: the agents that are withheld, and the text that stands in for them. */
  withheld?: string[];
  names?: string;
}

/** Any answer may have lines for the user. */
type Answer<Fields> = Fields & { lines?: string[] };

export interface Questions {
  start: [
    /** `skills` is sent under a policy: the commands that are not built in. */
    { continues: boolean; source?: string; session_id?: string; skills?: MenuSkills; canSearch?: boolean },
    Answer<{
      note: Note;
      /** Each call of the Agent tool has to be put to Bun before it runs. */
      enforce: boolean;
      /** Under a policy: by command, the description that the listing should have. */
      descriptions?: Record<string, string>;
      /** Under a policy: the index cannot say of every command whether Claude may call it. */
      hasUnknownSkills?: boolean;
      /** The hooks need this folder on their PATH to find Bun. */
      path?: string;
    }>,
  ];
  /** Starts the process while the mod gathers what it needs for `start`. */
  wake: [object, object];
  listings: [
    {
      texts: string[];
      commands: MenuCommand[];
      canSearch: boolean;
      model: string;
      isMain: boolean;
      isFirst: boolean;
    } & Partial<Prompted>,
    Answer<{ texts: (string | null)[]; needsSearch: boolean; suggestion?: string }>,
  ];
  offers: [{ agents: Offered[]; skills: MenuSkills; canSearch: boolean; isFirst: boolean }, Answer<Note>];
  search: [{ query: string }, Answer<{ text: string }>];
  call: [{ name: string; isRefused?: boolean }, Answer<{ deny?: string; spec?: AgentSpec; type?: string }>];
  steer: [
    { args: string; columns: number; transcript: string } & Partial<Prompted>,
    Answer<{ text: string; context?: string }>,
  ];
  names: [object, Answer<{ names: string[] }>];
}

export interface MenuSkills {
  commands: MenuCommand[];
  /** The model's context window in tokens, which sets the client's budget for its listing of skills. */
  window?: number;
}

export type Asked<Name extends keyof Questions> = Questions[Name][0] & { session_id: string };
export type Answered<Name extends keyof Questions> = Questions[Name][1];
