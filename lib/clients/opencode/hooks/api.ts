// The part of OpenCode's plugin API that is used here, and how its permission rules are read.
import { fitsWildcard } from '../../../platform/wildcard.ts';

export interface Rule {
  permission: string;
  pattern: string;
  action: string;
}

/** Rules as a config file has them: for each permission one action, or one for each pattern. */
type Permissions = Record<string, string | Record<string, string>>;

export interface AgentConfig {
  name?: string;
  description?: string;
  /** Without one, the user can pick it as the main agent too. */
  mode?: 'primary' | 'subagent' | 'all';
  disable?: boolean;
  permission?: Permissions;
}

export interface Config {
  agent?: Record<string, AgentConfig>;
  permission?: Permissions;
}

export interface Agent extends Pick<AgentConfig, 'description' | 'mode'> {
  name: string;
  prompt?: string;
  /** OpenCode ships it. */
  native?: boolean;
  permission: Rule[];
}

export interface Skill {
  name: string;
  description?: string | null;
  location: string;
}

export interface UserMessage {
  message: { id: string; sessionID: string; agent: string; tools?: Record<string, boolean> };
  parts: { id: string; type: string; text?: string; synthetic?: boolean; sessionID: string; messageID: string }[];
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  args?: { name?: string; subagent_type?: string; filePath?: string };
}

export interface Session {
  parentID?: string;
  permission?: Rule[];
}

type Reply<Data> = Promise<{ data: Data }>;

export interface PluginInput {
  directory: string;
  client: {
    app: { agents(): Reply<Agent[]> };
    session: { get(request: { path: { id: string } }): Reply<Session> };
    tui: { showToast(request: { body: { message: string; variant: 'info' | 'warning' } }): Promise<unknown> };
    /** The client that plugins are given has no method for the server's list of skills. */
    _client: { get(request: { url: '/skill' }): Reply<Skill[]> };
  };
}

export function rulesOf(permissions: Permissions = {}): Rule[] {
  return Object.entries(permissions).flatMap(([permission, actions]) =>
    Object.entries(typeof actions === 'string' ? { '*': actions } : actions).map(([pattern, action]) => ({
      permission,
      pattern,
      action,
    })),
  );
}

/** What the rules leave the model of one tool. Of the rules that fit, the last decides. */
export function accessTo(tool: string, rules: Rule[]): { isOffered: boolean; allows(name: string): boolean } {
  const own = rules.filter(({ permission }) => fitsWildcard(permission, tool));
  const isOffered = own.at(-1)?.pattern !== '*' || own.at(-1)?.action !== 'deny';
  return {
    isOffered,
    allows: (name) => isOffered && own.findLast(({ pattern }) => fitsWildcard(pattern, name))?.action !== 'deny',
  };
}
