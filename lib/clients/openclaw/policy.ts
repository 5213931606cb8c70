import { asObject } from '../../platform/json.ts';
import { fitsWildcard } from '../../platform/wildcard.ts';
import { GRANTABLE, type ToolRules, toolNames, toolTable } from '../shared/tool-grants.ts';

/** What openclaw.json says about one agent's tools. */
export interface ToolPolicy {
  profile?: unknown;
  /** The lists of the whole installation and of the agent. Each can only narrow the other. */
  allow: unknown[];
  deny: unknown[];
  /** Commands run only in a sandbox, from a list, or after asking. */
  limitsCommands?: true;
  readOnly?: true;
  /** Part of the settings is in an included file. */
  incomplete?: true;
}

const FILES = 'group:fs';
const OPENCLAW_TOOLS = toolTable({
  Read: `${FILES} read`,
  Grep: `${FILES} read`,
  Glob: `${FILES} read`,
  Edit: `${FILES} edit`,
  Write: `${FILES} write`,
  NotebookEdit: `${FILES} edit`,
  Bash: 'group:runtime exec bash',
  WebFetch: 'group:web web_fetch',
  WebSearch: 'group:web web_search',
});
const PROFILES = new Map<unknown, string[]>([
  ['full', ['*']],
  ['coding', [FILES, 'group:runtime']],
]);

/** The policy of one entry of `agents`, or undefined when nothing restricts it. */
export function toolPolicyOf(config: Record<string, unknown>, entry: Record<string, unknown>): ToolPolicy | undefined {
  const agents = asObject(config.agents);
  const layers = [asObject(config.tools), asObject(entry.tools)];
  const exec: Record<string, unknown> = Object.assign({}, ...layers.map((tools) => asObject(tools.exec)));
  const sandbox = { ...asObject(asObject(agents.defaults).sandbox), ...asObject(entry.sandbox) };
  const isSandboxed = (sandbox.mode ?? 'off') !== 'off';
  const isFree = (exec.security ?? exec.mode ?? 'full') === 'full' && exec.ask !== 'always';
  const policy: ToolPolicy = {
    profile: layers[1]?.profile ?? layers[0]?.profile,
    allow: layers.flatMap(({ allow }) => (allow === undefined ? [] : [allow])),
    deny: layers.flatMap(({ deny }) => (deny === undefined ? [] : [deny])),
    limitsCommands: isSandboxed || !isFree || undefined,
    readOnly: (isSandboxed && sandbox.workspaceAccess !== 'rw') || undefined,
    incomplete: [config, agents, entry, ...layers].some((part) => '$include' in part) || undefined,
  };
  return Object.values(policy).flat().some(Boolean) ? policy : undefined;
}

const POLICY_LINE = /^<!-- policy: (.*) -->\n/;

/** A joined workspace with its policy on a line above the first file, where no file's own text can be. */
export function withPolicy(workspace: Uint8Array, policy: ToolPolicy): Uint8Array {
  const json = JSON.stringify(policy).replace(/[>\u2028\u2029]/g, ' ');
  return Buffer.concat([Buffer.from(`<!-- policy: ${json} -->\n`), workspace]);
}

function toolsNamed(patterns: string[]): string[] {
  const isNamed = (name: string): boolean => patterns.some((pattern) => fitsWildcard(pattern.toLowerCase(), name));
  return [...OPENCLAW_TOOLS].flatMap(([name, tools]) => (isNamed(name) ? tools : []));
}

/** The restrictions in a joined workspace's policy line, in Claude Code's tool names. */
export function policyRules(workspace: string): ToolRules {
  const json = POLICY_LINE.exec(workspace)?.[1];
  if (!json) return {};
  const { profile = 'full', allow, deny, limitsCommands, readOnly, incomplete }: ToolPolicy = JSON.parse(json);
  const lists = [...allow, ...deny].map(toolNames);
  if (lists.includes(undefined)) return { unreadable: 'tools' };
  // In OpenClaw an empty `allow` allows everything.
  const allowLists = [
    PROFILES.get(profile) ?? [],
    ...allow.map((list) => toolNames(list) ?? []).filter(({ length }) => length),
  ];
  const notAllowed = allowLists
    .filter((list) => !list.includes('*'))
    .flatMap((list) => GRANTABLE.filter((tool) => !toolsNamed(list).includes(tool)));
  const denials = deny.flatMap((list) => toolNames(list) ?? []);
  return {
    // A denial of a tool that Claude Code lacks stays in the list, and so closes it.
    denied: [...notAllowed, ...toolsNamed(denials), ...denials],
    limited: limitsCommands ? ['Bash'] : [],
    readOnly,
    unknown: incomplete ? ['$include'] : [],
  };
}
