// The other files that name an agent: skills, hooks, settings, workflows and other agents.
import { useTool } from '../../../support/mock-api.ts';
import {
  callSkill,
  calls,
  logHook,
  projectAgent,
  ran,
  type Scenario,
  skill,
  userAgent,
  userSkill,
  workflowScript,
} from '../scenario.ts';

const READ = useTool('Read', { file_path: 'note.txt' });
const NOTE = { 'note.txt': 'A note' };

const FOUR = { ...userAgent('baker'), ...userAgent('tailor'), ...userAgent('glazier'), ...userAgent('farrier') };
/** Files that name those four, each in another way. */
const NAMING_FOUR = {
  ...userSkill('pickling', 'context: fork\nagent: baker'),
  '.claude/commands/origami.md': skill('origami', 'context: fork\nagent: tailor'),
  '~/.claude/settings.json': { hooks: { SubagentStart: [logHook('start', 'glazier')] } },
  '.claude/settings.local.json': { hooks: { SubagentStop: [logHook('stop', '^(farr.*|nobody)$')] } },
};
const USE_FOUR = {
  args: ['--allowedTools', 'Skill'],
  main: [...calls('glazier', 'farrier'), callSkill('pickling'), callSkill('origami')],
};
const FOUR_RAN = {
  subagents: ['baker', 'farrier', 'glazier', 'tailor'].map((agent) => ({ agent, tools: ['Read'] })),
  hooks: ['start', 'stop'],
};

export const REFERENCES: Scenario[] = [
  {
    name: "a skill's and a command's `agent:`, and hooks' matchers",
    files: { ...FOUR, ...NAMING_FOUR },
    ...USE_FOUR,
    native: FOUR_RAN,
  },
  {
    name: 'the same, written after the move',
    files: FOUR,
    write: NAMING_FOUR,
    ...USE_FOUR,
    native: FOUR_RAN,
  },
  {
    name: 'an Agent(…) list and a saved workflow, written after the move',
    files: FOUR,
    write: {
      ...projectAgent('piano-tuner', 'tools: Agent(baker), Read'),
      '.claude/workflows/job.js': workflowScript("return agent('TEXT_job', { agentType: 'glazier' })"),
    },
    restarts: [
      { args: ['--agent', 'piano-tuner'], main: calls('baker') },
      { args: ['--allowedTools', 'Workflow'], main: [useTool('Workflow', { name: 'job' })] },
    ],
    native: { subagents: ran('baker', 'glazier') },
    // Nobody has registered the project's agents.
    staysListed: ['piano-tuner'],
  },
  {
    name: 'hooks on every call and every subagent',
    files: {
      ...NOTE,
      ...userAgent('baker'),
      '~/.claude/settings.json': {
        hooks: {
          UserPromptSubmit: [logHook('prompt')],
          PreToolUse: [logHook('before call', 'Agent'), logHook('before read', 'Read')],
          PostToolUse: [logHook('after call', 'Task')],
          SubagentStart: [logHook('start')],
          SubagentStop: [logHook('stop', '*')],
        },
      },
    },
    main: calls('baker'),
    subagents: [READ],
    native: { hooks: ['after call', 'before call', 'before read', 'prompt', 'start', 'stop'] },
  },
  {
    name: "a hook's script reads the agent's type",
    files: {
      ...userAgent('baker'),
      '~/.claude/settings.json': {
        hooks: {
          PreToolUse: [logHook(`call $(sed 's/.*"subagent_type":"//; s/".*//')`, 'Agent')],
          SubagentStart: [logHook(`start $(sed 's/.*"agent_type":"//; s/".*//')`)],
        },
      },
    },
    main: calls('baker'),
    native: { hooks: ['call baker', 'start baker'] },
  },
];
