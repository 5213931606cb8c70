// The part of Claude Code's mod API that hooks/register.ts uses. The client does not publish its types as a package.
import type { AgentSpec } from './protocol.ts';

export interface AgentCall {
  tool: 'Agent';
  tool_use_id?: string;
  /** The subagent that makes the call; absent for the main conversation. */
  agentId?: string;
  subagent_type?: string;
}

export interface ToolAnswer {
  deny?: string;
  result?: unknown;
  text?: string;
  isError?: boolean;
  context?: unknown;
}

export interface Engine {
  plugin: { name: string; root: string };
  session: { cwd(): Promise<string>; id(): Promise<string> };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value: string): Promise<unknown> };
  fs: { read(path: string): Promise<string> };
  process: { run(argv: string[], init: { stdin: string }): Promise<{ stdout: string }> };
  agent: {
    register(spec: AgentSpec): Promise<{ agent: string }>;
    spawn(input: { subagentType: string; prompt: string }): Promise<{ deny?: string }>;
    call(call: { tool: string; input: object; agentId?: string }, options: { signal: unknown }): Promise<ToolAnswer>;
  };
}

type Hook<Event, Result> = (
  $: Engine,
  e: Event,
  next: ((e: Event) => Promise<Result>) & { signal: unknown },
) => Result | Promise<Result>;

export interface On {
  (event: 'classic.SessionStart', hook: Hook<{ cwd: string; session_id: string }, unknown>): void;
  (event: 'session.start', hook: Hook<object, unknown>): void;
  (event: 'agent.offer', hook: Hook<{ agent: string; source: string; agentId?: string }, { isOffered: boolean }>): void;
  (event: 'agent.spawn', hook: Hook<{ prompt: string }, { deny?: string }>): void;
  (event: 'tool.call', matcher: { tool: 'Agent' }, hook: Hook<AgentCall, ToolAnswer>): void;
}
