// What keeps an agent from running.
import { expect } from 'bun:test';
import { callAgent, SEARCH_TOOL } from '../../../support/mock-api.ts';
import { calls, projectAgent, ran, runWorkflow, type Scenario, userAgent } from '../scenario.ts';

const THREE = { ...userAgent('baker'), ...projectAgent('piano-tuner'), ...userAgent('tailor') };
const DENIED = expect.stringMatching(/^ERROR.*denied/);
const REFUSED = expect.stringMatching(/^ERROR/);
const BLOCK_BAKER = `if grep -q '"subagent_type":"baker"'; then echo Not today >&2; exit 2; fi`;
const deny = (...rules: string[]) => ({ permissions: { deny: rules } });

export const REFUSALS: Scenario[] = [
  {
    name: "deny rules in the user's and the project's settings, against exact and loose names",
    files: {
      ...THREE,
      '~/.claude/settings.json': deny('Agent(baker)'),
      '.claude/settings.local.json': deny('Task(piano-tuner)'),
    },
    main: calls('baker', 'piano-tuner', 'Piano Tuner', 'tailor'),
    native: {
      named: ['tailor'],
      subagents: ran('tailor'),
      main: { results: [DENIED, DENIED, REFUSED, expect.anything()] },
    },
    offers: { baker: false, 'piano-tuner': false, tailor: true },
  },
  {
    name: 'deny rules from --settings and --disallowedTools',
    files: THREE,
    args: ['--settings', JSON.stringify(deny('Agent(baker)')), '--disallowedTools', 'Agent(piano-tuner)'],
    main: calls('baker', 'Baker', 'piano-tuner', 'tailor'),
    native: { named: ['tailor'], subagents: ran('tailor') },
    offers: { baker: false, 'piano-tuner': false, tailor: true },
    alsoManaged: true,
  },
  {
    name: 'a deny rule with a wildcard or another spelling denies nothing',
    files: { ...THREE, '~/.claude/settings.json': deny('Agent(ba*)', 'Agent(Piano Tuner)') },
    main: calls('baker', 'piano-tuner'),
    native: { subagents: ran('baker', 'piano-tuner') },
    offers: { baker: true, 'piano-tuner': true },
  },
  {
    name: 'a deny rule holds in a workflow and in a subagent',
    files: THREE,
    args: ['--allowedTools', 'Workflow', '--disallowedTools', 'Agent(baker)'],
    main: [
      callAgent('general-purpose'),
      runWorkflow(`await agent('TEXT_one', { agentType: 'baker' }).catch(() => {})
        return agent('TEXT_two', { agentType: 'tailor' })`),
    ],
    subagents: calls('baker'),
    native: { subagents: [{ agent: 'built-in', results: [DENIED] }, { agent: 'tailor' }] },
  },
  {
    name: 'the Agent tool is denied',
    files: THREE,
    args: ['--disallowedTools', 'Agent'],
    main: calls('baker'),
    native: { named: [], subagents: [] },
    offers: { baker: false },
  },
  {
    name: 'the main agent may call only those in its Agent(…) list',
    files: { ...THREE, ...userAgent('glazier', `tools: Agent(baker), Read, ${SEARCH_TOOL}`) },
    args: ['--agent', 'glazier'],
    main: calls('baker', 'tailor', 'Piano Tuner'),
    native: { named: ['baker'], subagents: ran('baker'), main: { agent: 'glazier' } },
    offers: { baker: true, tailor: false },
    unhidden: 'small',
    alsoManaged: true,
  },
  {
    name: "the user's hook blocks a call by the agent's name",
    files: {
      ...THREE,
      '~/.claude/settings.json': {
        hooks: {
          PreToolUse: [{ matcher: 'Agent', hooks: [{ type: 'command', command: BLOCK_BAKER }] }],
        },
      },
    },
    main: calls('baker', 'tailor'),
    native: { subagents: ran('tailor'), main: { results: [expect.stringContaining('Not today'), expect.anything()] } },
    alsoManaged: true,
  },
];
