import type { Metadata } from './metadata.ts';

/** Whose conventions a file follows. The table of clients gives the values. */
export type AgentFormat = string;

/** How an agent runs, in Claude Code's own field names. */
export interface RunFields {
  /** Absent: every tool. Empty: none. */
  tools?: string[];
  disallowedTools?: string[];
  model?: string;
  effort?: string | number;
  maxTurns?: number;
  autoCompactWindow?: number;
  skills?: string[];
  initialPrompt?: string;
  memory?: 'user' | 'project' | 'local';
  background?: true;
  omitClaudeMd?: true;
  isolation?: 'worktree' | 'remote';
  color?: string;
}

/** Fields that start programs or skip permission prompts. Only a trusted source's agents keep them. */
export interface PrivilegedFields {
  hooks?: Record<string, unknown>;
  mcpServers?: unknown[];
  permissionMode?: string;
}

/** One agent as read from its file. */
export interface AgentDefinition {
  name: string;
  /** A display name, in formats that keep one apart from the identity. */
  label?: string;
  /** Whole, example dialogues included. Where there is no `clientFault`, it is the text that Claude Code lists. */
  description: string;
  /** The description without its example dialogues. */
  purpose: string;
  /** What the users in those dialogues say. */
  examples: string;
  /** One plain, capped line. */
  summary: string;
  /** The system prompt. */
  body: string;
  run: RunFields;
  privileged: PrivilegedFields;
  manualOnly: boolean;
  metadata: Metadata;
  /** Metadata that failed validation and was left out. */
  faults: string[];
  warnings: string[];
  /** Why Claude Code would drop or misread this file in an agents folder. */
  clientFault?: string;
  /** The fault is one for which the client does not load the file at all. It loads a plugin's whatever they hold. */
  clientDrops: boolean;
  /** What the client calls such a file in a plugin: the name that it can read, or else the file's. */
  nameInPlugin?: string;
}

export type ParseResult =
  | { ok: true; agent: AgentDefinition }
  | {
      ok: false;
      cause: string;
      /** It is a README or notes, and was never meant as an agent. */
      bystander: boolean;
      /** It is an agent that its owner has disabled in the tool that it belongs to. */
      switchedOff?: true;
    };
