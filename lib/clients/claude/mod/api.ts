// The part of Claude Code's mod API that we use. The client does not publish its types as a package.
import type { AgentSpec, MenuCommand, Offered } from './protocol.ts';

export interface ToolCall {
  tool: string;
  tool_use_id?: string;
  /** The subagent that makes the call; absent for the main conversation. */
  agentId?: string;
  subagent_type?: string;
  query?: unknown;
  script?: string;
}

export interface ToolAnswer {
  deny?: string;
  result?: unknown;
  text?: string;
  isError?: boolean;
  context?: unknown;
}

interface Usage {
  context: { window: number; breakdown?: { skills?: { skillFrontmatter: { name: string }[] } } };
}

export interface Engine {
  plugin: { root: string };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    model(): Promise<string>;
    /** How many prompts the conversation holds. */
    turns(): Promise<number>;
    info(): Promise<{ agentType?: string; transcriptPath: string }>;
    usage(args: { breakdown?: 'summary' }): Promise<Usage>;
  };
  settings: { read(args: { source: 'policy' }): Promise<{ strictPluginOnlyCustomization?: unknown }> };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value?: string): Promise<unknown> };
  clock: { sleep(ms: number): Promise<void>; after(ms: number, work: () => void): { cancel(): void } };
  process: {
    open(request: { argv: string[]; cwd: string; env: Record<string, string> }): Promise<{ token: unknown }>;
    send(args: { token: unknown; text: string }): Promise<void>;
    read(args: { token: unknown }): Promise<{ stream?: string; text?: string; exit?: unknown }>;
    end(args: { token: unknown }): Promise<void>;
  };
  agent: {
    register(spec: AgentSpec): Promise<{ agent: string }>;
    call(call: { tool: string; input: object; agentId?: string }, options: { signal: unknown }): Promise<ToolAnswer>;
  };
  ui: { log(text: string): void; invalidate(event: string): void };
  tool: { list(): Promise<{ name: string }[]>; check(call: object): Promise<{ decision: string }> };
  command: { register(spec: object): Promise<unknown>; list(): Promise<MenuCommand[]> };
}

interface Prompt {
  text: string;
  context?: string[];
  command?: { name: string };
  /** Set when it was typed during a turn. */
  turnId?: string;
}

type Suggestions = { suggestions: { text: string }[] };

/** Each event's input and answer. */
interface Events {
  'classic.SessionStart': [{ session_id: string; source: string }, unknown];
  'session.start': [{ isInteractive: boolean }, unknown];
  'session.end': [{ reason: string }, unknown];
  'prompt.submit': [Prompt, unknown];
  'prompt.edit': [object, { text: string }];
  'prompt.change': [{ text: string }, unknown];
  'prompt.attachment': [{ text: string; agentId?: string }, { text: string | null }];
  'prompt.autocomplete': [{ text: string; token: string; start: number }, Suggestions];
  'turn.start': [object, unknown];
  'agent.offer': [Offered & { agentId?: string }, { isOffered: boolean }];
  'agent.spawn': [{ tool_use_id: string; subagentType?: string }, unknown];
  'command.describe': [{ command: string; description: string }, unknown];
  'command.run': [{ args: string; presentation: { columns: number } }, { text: string; isTextDisplayOnly: boolean }];
  'tool.list': [object, { value?: object[] }];
  'tool.offer': [{ agentId?: string }, unknown];
  'tool.describe': [object, { description: string }];
  'tool.call': [ToolCall, ToolAnswer];
  'tool.run': [ToolCall, ToolAnswer];
}

export type Next<Name extends keyof Events> = ((e: Events[Name][0]) => Promise<Events[Name][1]>) & { signal: unknown };
type Hook<Name extends keyof Events> = (
  $: Engine,
  e: Events[Name][0],
  next: Next<Name>,
) => Events[Name][1] | Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(event: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(event: Name, matcher: object, hook: Hook<Name>): void;
}
