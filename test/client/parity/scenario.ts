// What a scenario is, and the words that the tables in scenarios/ are written in.
import { callAgent, type Step, useTool } from '../../support/mock-api.ts';
import { agentFile, type Sandbox } from '../../support/sandbox.ts';
import { skillFile } from '../../support/skills.ts';

/** Paths as `Sandbox.at` reads them. */
export type Files = Record<string, string | object>;

export interface Turn {
  prompt?: string;
  /** Written just before the prompt, so after the registry took its agents. */
  write?: Files;
  /** A shell command, run in the project just before the prompt. */
  shell?: string;
  /** Waits until the client has noticed this agent's new file. */
  waitFor?: Name;
  /** What the mock model answers in the main conversation, and in subagents. */
  main?: Step[];
  subagents?: Step[];
}

/** One process of the client. */
export interface Conversation extends Turn {
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Further prompts to the same process. */
  later?: Turn[];
}

export interface Scenario extends Conversation {
  name: string;
  /** The user's files before Agent Registry is installed. */
  files: Files;
  setUp?: (w: Sandbox) => Promise<unknown>;
  /** The organisation's files, below /etc/claude-code. */
  managed?: Files;
  /** As on a client that has no mods, where only our command hooks run. */
  withoutMod?: true;
  /** Further processes, one after the other. */
  restarts?: Conversation[];
  /** Part of the `Behaviour` of the client alone, so that a scenario cannot pass by failing in the same way three times. */
  native: object;
  /** The labels of the descriptions that a model with the search tool must still be sent, and of those that it may. */
  staysListed?: string[];
  mayStayListed?: string[];
  /** Run it again under managed settings, where an unlisted agent has to be admitted to each call. */
  alsoManaged?: true | Partial<Scenario>;
  /** For a prompt about each of these, whether it is suggested and the search tool finds it. */
  offers?: Partial<Record<Name, boolean>>;
  /** Every agent here stays a copy. Without this, at least one file must really move. */
  nothingMoves?: true;
  /** Why the main conversation gets no search tool. Without this, it must get one. */
  unhidden?: 'no mod' | 'not granted' | 'small';
}

/** The agents and skills of every scenario. No name is a word that the client itself sends. */
export const TOPICS = {
  baker: 'Bake sourdough bread, and tune the fermentation and hydration of the dough',
  tailor: 'Alter wool jackets and trousers, and draft sewing patterns for garments',
  glazier: 'Cut stained glass panes, and repair the putty of leaded windows',
  farrier: 'Trim the hooves of horses, and forge and fit steel horseshoes',
  'piano-tuner': 'Regulate piano hammers and strings, and set the temperament',
  pickling: 'Pickle cucumbers and cabbage in vinegar brine, and seal the jars',
  origami: 'Fold paper cranes and boxes from crease diagrams',
  macrame: 'Knot cotton cord into plant hangers and wall hangings',
  bonsai: 'Prune and wire miniature juniper trees, and repot their roots',
};
export type Name = keyof typeof TOPICS;

/** An agent's file. The label, which tells namesakes apart, marks its description and its system prompt. */
export const agent = (name: Name, header = 'tools: Read', label: string = name): string =>
  agentFile(name, `${TOPICS[name]}. LISTED_${label}`, header, `BODY_${label}`);

export const skill = (name: Name, header = '', body = `TEXT_${name}`): string =>
  skillFile(`${TOPICS[name]}. LISTED_${name}`, header, body);

export const userAgent = (name: Name, header?: string, label?: string): Files => ({
  [`~/.claude/agents/${name}.md`]: agent(name, header, label),
});

export const projectAgent = (name: Name, header?: string, label?: string): Files => ({
  [`.claude/agents/${name}.md`]: agent(name, header, label),
});

export const userSkill = (name: Name, header?: string, body?: string): Files => ({
  [`~/.claude/skills/${name}/SKILL.md`]: skill(name, header, body),
});

/** A hook of the user's that adds a line to the log which `Behaviour.hooks` reads. */
export const logHook = (line: string, matcher?: string) => ({
  matcher,
  hooks: [{ type: 'command', command: `echo "${line}" >> "$HOME/hooks.log"` }],
});

export const workflowScript = (body: string, name = 'job'): string =>
  `export const meta = { name: '${name}', description: 'A job' }\n${body}\n`;

export const calls = (...types: string[]): Step[] => types.map((type) => callAgent(type));
export const callSkill = (name: string, args?: string) => useTool('Skill', { skill: name, args });
export const bash = (command: string) => useTool('Bash', { command });
export const runWorkflow = (body: string) => useTool('Workflow', { script: workflowScript(body) });

/** Subagents that ran, by the labels of their system prompts. */
export const ran = (...labels: string[]) => labels.map((label) => ({ agent: label }));

export const GIT_INIT = 'git init -qb main && git config user.name Test && git config user.email test@example.com';
export const shell = async (w: Sandbox, command: string): Promise<void> => {
  const { status, err } = await w.spawn(['sh', '-ec', command]);
  if (status !== 0) throw new Error(`${command} exited ${status}: ${err}`);
};
