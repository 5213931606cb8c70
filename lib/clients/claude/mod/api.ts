// The part of Claude Code's mod API that we use. The client does not publish its types as a package.
import type { ClientSettings } from './limits.ts';
import type { AgentSpec } from './protocol.ts';

export interface ToolCall {
  tool: string;
  tool_use_id?: string;
  /** The subagent that makes the call; absent for the main conversation. */
  agentId?: string;
}

type AgentInput = { subagent_type?: string };
export type AgentCall = ToolCall & AgentInput;

export interface WorkflowCall extends ToolCall {
  script?: string;
  scriptPath?: string;
  /** Of a saved workflow. */
  name?: string;
}

export interface ToolAnswer {
  deny?: string;
  result?: unknown;
  text?: string;
  isError?: boolean;
  context?: unknown;
}

interface Breakdown {
  agents?: { agentType: string; source: string }[];
  skills?: { skillFrontmatter: { name: string; source: string }[] };
}

export interface Engine {
  plugin: { name: string; root: string };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    /** How many prompts the conversation holds. */
    turns(): Promise<number>;
    info(): Promise<{ agentType?: string }>;
    usage(args: { breakdown: 'summary' }): Promise<{ context: { breakdown?: Breakdown } }>;
  };
  settings: { read(args?: { source: 'policy' }): Promise<ClientSettings> };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value?: string): Promise<unknown> };
  fs: {
    read(path: string): Promise<string>;
    write(path: string, text: string): Promise<unknown>;
    remove(path: string): Promise<unknown>;
  };
  clock: { after(ms: number, work: () => unknown): unknown; sleep(ms: number): Promise<void> };
  process: { run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }> };
  agent: {
    register(spec: AgentSpec): Promise<{ agent: string }>;
    call(call: { tool: string; input: object; agentId?: string }, options: { signal: unknown }): Promise<ToolAnswer>;
  };
  ui: { log(text: string): void };
  tool: { register(spec: object): Promise<{ dispose(): Promise<unknown> }>; list(): Promise<{ name: string }[]> };
  command: { register(spec: object): Promise<unknown>; list(): Promise<{ name: string; description: string }[]> };
}

export type Next<Event, Result> = ((e: Event) => Promise<Result>) & { signal: unknown };
type Hook<Event, Result> = ($: Engine, e: Event, next: Next<Event, Result>) => Result | Promise<Result>;

export interface ClassicStart {
  session_id: string;
  source: string;
  agent_type?: string;
}

export interface Offer {
  agent: string;
  source: string;
  /** Set when the offer is to resume that agent. */
  agentId?: string;
}

export interface Attachment {
  text: string;
  agentId?: string;
}

export interface Prompt {
  context?: string[];
  command?: { name: string };
  /** Set when it was typed during a turn. */
  turnId?: string;
}

type CommandAnswer = { text?: string; isTextDisplayOnly?: true };

export interface On {
  (event: 'classic.SessionStart', hook: Hook<ClassicStart, unknown>): void;
  (event: 'classic.PreToolUse', matcher: { tool: string }, hook: Hook<AgentCall, { updatedInput?: AgentInput }>): void;
  (
    event: 'classic.PostToolUse',
    matcher: { tool_name: string },
    hook: Hook<{ tool_input?: AgentInput }, unknown>,
  ): void;
  (event: 'session.start', hook: Hook<{ isInteractive: boolean }, unknown>): void;
  (event: 'prompt.submit', hook: Hook<Prompt, unknown>): void;
  (event: 'prompt.attachment', matcher: { type: string }, hook: Hook<Attachment, { text: string | null }>): void;
  (event: 'tool.describe', matcher: { tool: string }, hook: Hook<object, { description: string }>): void;
  (event: 'agent.offer', hook: Hook<Offer, { isOffered: boolean }>): void;
  (event: 'agent.spawn', hook: Hook<{ subagentType: string; tool_use_id: string }, { agentId?: string }>): void;
  (event: 'turn.complete', hook: Hook<{ agentId?: string }, unknown>): void;
  (event: 'command.run', hook: Hook<{ command: string }, CommandAnswer>): void;
  (event: 'command.run', matcher: { command: string }, hook: Hook<{ command: string }, CommandAnswer>): void;
  <Call extends ToolCall>(
    event: 'tool.call' | 'tool.run',
    matcher: { tool: string },
    hook: Hook<Call, ToolAnswer>,
  ): void;
}
