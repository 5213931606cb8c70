// The ways in which a model, a workflow or the user calls an agent.
import { expect } from 'bun:test';
import { type ApiRequest, callAgent, reply, useTool } from '../../../support/mock-api.ts';
import { agentFile } from '../../../support/sandbox.ts';
import { agent, calls, projectAgent, ran, runWorkflow, type Scenario, userAgent, workflowScript } from '../scenario.ts';

const TWO = { ...userAgent('baker', 'tools: Read\nmodel: haiku'), ...projectAgent('piano-tuner', 'tools: Bash') };
/** Under managed settings the client describes an agent for as long as it is admitted, which is until the workflow ends. */
const WHILE_ADMITTED = { mayStayListed: ['baker', 'piano-tuner'] };
const WORKFLOWS = ['--allowedTools', 'Workflow'];

const messageFirstAgent = ({ results }: ApiRequest) =>
  useTool('SendMessage', { to: /agentId: (\w+)/.exec(results.join())?.[1], message: 'TEXT_again', summary: 'More' });
const LOAD_SEND_MESSAGE = useTool('ToolSearch', { query: 'select:SendMessage' });

export const CALLS: Scenario[] = [
  {
    name: "a user's and a project's agent, and the built-in ones",
    files: TWO,
    main: [
      ...calls('baker', 'piano-tuner', 'Explore', 'general-purpose'),
      callAgent('baker', { subagent_type: undefined }),
    ],
    native: {
      named: ['baker', 'piano-tuner'],
      subagents: [
        { agent: 'baker', tools: ['Read'], models: [expect.stringContaining('haiku')] },
        ...ran('built-in', 'built-in', 'built-in'),
        { agent: 'piano-tuner', tools: ['Bash'] },
      ],
    },
    offers: { baker: true, 'piano-tuner': true },
    alsoManaged: true,
  },
  {
    name: 'loose spellings of a name',
    files: TWO,
    main: calls('Piano Tuner', 'piano_tuner', 'PIANO-TUNER', 'pianotuner', ' baker ', 'Baker'),
    native: { subagents: ran('baker', 'baker', 'piano-tuner', 'piano-tuner', 'piano-tuner', 'piano-tuner') },
    alsoManaged: true,
  },
  {
    name: 'names with spaces, capitals, dots and other scripts, and a name that is not the file name',
    files: {
      '~/.claude/agents/a.md': agentFile('Night Owl', 'LISTED_owl', 'tools: Read', 'BODY_owl'),
      '~/.claude/agents/b.md': agentFile('翻译专家', 'LISTED_translator', 'tools: Read', 'BODY_translator'),
      '~/.claude/agents/deep/er/c.md': agentFile('dotnet-4.8', 'LISTED_dotnet', 'tools: Read', 'BODY_dotnet'),
    },
    main: calls('Night Owl', 'night-owl', '翻译专家', 'dotnet-4.8'),
    native: { subagents: ran('dotnet', 'owl', 'owl', 'translator') },
  },
  {
    name: 'a mistyped name, and a loose one that fits two agents',
    files: { ...TWO, '.claude/agents/other.md': agentFile('piano_tuner', 'LISTED_other', 'tools: Read', 'BODY_other') },
    main: calls('bakre', 'Piano Tuner', 'piano_tuner', 'piano-tuner'),
    native: {
      main: {
        results: [
          expect.stringMatching(/^ERROR.*not found/),
          expect.stringMatching(/^ERROR/),
          expect.anything(),
          expect.anything(),
        ],
      },
      subagents: ran('other', 'piano-tuner'),
    },
    alsoManaged: true,
  },
  {
    name: 'parallel calls',
    files: TWO,
    main: [['baker', 'piano-tuner', 'Baker', 'baker'].map((name) => callAgent(name))],
    native: { subagents: ran('baker', 'baker', 'baker', 'piano-tuner') },
    alsoManaged: true,
  },
  {
    name: 'a call in the background reports back',
    files: TWO,
    main: [callAgent('baker', { run_in_background: true })],
    subagents: [reply('TEXT_report')],
    native: { subagents: ran('baker'), main: { texts: [expect.stringContaining('TEXT_report')] } },
    alsoManaged: true,
  },
  {
    name: 'a call chooses the model and the effort',
    files: TWO,
    main: [callAgent('baker', { model: 'sonnet', effort: 'low' })],
    native: { subagents: [{ agent: 'baker', models: [expect.stringContaining('sonnet')], effort: 'low' }] },
  },
  {
    name: 'SendMessage resumes an agent',
    files: TWO,
    main: [callAgent('baker'), LOAD_SEND_MESSAGE, messageFirstAgent],
    native: {
      subagents: [{ agent: 'baker', tools: ['Read'], requests: 2, texts: [expect.stringContaining('TEXT_again')] }],
    },
  },
  {
    name: 'SendMessage resumes an agent after the client is restarted',
    files: TWO,
    main: calls('baker'),
    restarts: [{ args: ['--continue'], main: [LOAD_SEND_MESSAGE, messageFirstAgent] }],
    native: { subagents: [{ agent: 'baker', tools: ['Read'], requests: 2 }] },
    alsoManaged: true,
  },
  {
    name: 'a subagent calls an agent',
    files: { ...TWO, ...userAgent('tailor', 'tools: Agent, Read') },
    main: calls('general-purpose', 'tailor'),
    subagents: [callAgent('baker'), reply('done'), reply('done'), callAgent('Piano Tuner')],
    native: { subagents: ran('baker', 'built-in', 'piano-tuner', 'tailor') },
    // A known gap: under a policy the withheld agents are missing from a subagent's listing too, though they run.
    alsoManaged: { mayStayListed: ['baker', 'piano-tuner', 'tailor'] },
  },
  {
    name: 'a fork of the conversation calls an agent',
    files: TWO,
    main: calls('fork'),
    subagents: calls('baker'),
    native: { subagents: ran('baker', 'built-in') },
  },
  {
    name: 'an inline workflow, with calls in turn and in parallel',
    files: TWO,
    args: WORKFLOWS,
    main: [
      runWorkflow(`await agent('TEXT_one', { agentType: 'baker' })
        return parallel([() => agent('TEXT_two', { agentType: "baker" }), () => agent('TEXT_two', { "agentType": \`piano-tuner\` })])`),
    ],
    native: { subagents: [{ agent: 'baker', tools: ['Read'] }, ...ran('baker', 'piano-tuner')] },
    alsoManaged: WHILE_ADMITTED,
  },
  {
    name: "saved workflows, the user's and the project's",
    files: {
      ...TWO,
      '~/.claude/workflows/mine.js': workflowScript("return agent('TEXT_mine', { agentType: 'baker' })", 'mine'),
      '.claude/workflows/ours.js': workflowScript('return agent("TEXT_ours", { agentType: "piano-tuner" })', 'ours'),
    },
    args: WORKFLOWS,
    main: [['mine', 'ours'].map((name) => useTool('Workflow', { name }))],
    native: { subagents: ran('baker', 'piano-tuner') },
  },
  {
    name: "a workflow that computes the agent's name, and one that is run from a path",
    files: { ...TWO, 'jobs/tune.js': workflowScript("return agent('TEXT_tune', { agentType: 'piano-tuner' })") },
    args: WORKFLOWS,
    main: [
      [
        useTool('Workflow', {
          script: workflowScript("return agent('TEXT_any', { agentType: args.who })"),
          args: { who: 'baker' },
        }),
        useTool('Workflow', { scriptPath: 'jobs/tune.js' }),
      ],
    ],
    native: { subagents: ran('baker', 'piano-tuner') },
    alsoManaged: WHILE_ADMITTED,
  },
  {
    name: 'the user mentions an agent with @',
    files: TWO,
    prompt: '@agent-baker and @"piano-tuner (agent)" have a look',
    main: calls('baker'),
    native: { mentioned: ['piano-tuner', 'baker'], subagents: ran('baker') },
    alsoManaged: true,
  },
  {
    name: '--agent runs the conversation as an agent',
    files: TWO,
    args: ['--agent', 'baker'],
    native: { main: { agent: 'baker', tools: ['Read'], models: [expect.stringContaining('haiku')] } },
    unhidden: 'not granted',
  },
  {
    name: 'the `agent` setting runs the conversation as an agent, which calls another',
    files: { ...TWO, ...userAgent('tailor', 'tools: Agent, Read'), '.claude/settings.json': { agent: 'tailor' } },
    main: calls('baker'),
    native: { main: { agent: 'tailor', tools: ['Agent', 'Read'] }, subagents: ran('baker') },
    unhidden: 'not granted',
    alsoManaged: true,
  },
  {
    name: 'an agent replaces a built-in one',
    files: { ...TWO, '~/.claude/agents/explore.md': agent('tailor').replace('name: tailor', 'name: Explore') },
    main: calls('Explore', 'explore'),
    native: { subagents: ran('tailor', 'tailor') },
    staysListed: ['tailor'],
  },
];
