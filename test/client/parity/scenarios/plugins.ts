// The agents of plugins, which never move.
import { expect } from 'bun:test';
import { claude } from '../../../support/client.ts';
import { agent, calls, ran, runWorkflow, type Scenario, userAgent } from '../scenario.ts';

const KIT = '~/.claude/skills/kit';
// biome-ignore lint/suspicious/noTemplateCurlyInString: the client fills this in
const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';

export const PLUGINS: Scenario[] = [
  {
    name: 'a plugin in skills/, with a nested and a nameless agent, and its root in a prompt',
    files: {
      [`${KIT}/.claude-plugin/plugin.json`]: { name: 'kit' },
      [`${KIT}/agents/baker.md`]: `${agent('baker')}See ${PLUGIN_ROOT}/notes`,
      [`${KIT}/agents/deep/tailor.md`]: agent('tailor'),
      [`${KIT}/agents/glazier.md`]: agent('glazier').replace('name: glazier\n', ''),
    },
    args: ['--allowedTools', 'Workflow'],
    main: [
      ...calls('kit:baker', 'kit:deep:tailor', 'baker'),
      runWorkflow("return agent('TEXT_job', { agentType: 'kit:glazier' })"),
    ],
    native: { subagents: [{ system: expect.stringContaining('/skills/kit/notes') }, ...ran('glazier', 'tailor')] },
    offers: { baker: true, glazier: true },
    nothingMoves: true,
  },
  {
    name: 'installed plugins that declare their agents in the manifest or the marketplace, and one that is disabled',
    files: {
      '../market/.claude-plugin/marketplace.json': {
        name: 'market',
        owner: { name: 'Test' },
        plugins: [
          { name: 'custom', source: './custom' },
          { name: 'entry', source: './entry', strict: false, agents: ['./roles/tailor.md'] },
          { name: 'off', source: './off' },
        ],
      },
      '../market/custom/.claude-plugin/plugin.json': { name: 'custom', agents: ['./custom/agents/baker.md'] },
      '../market/custom/custom/agents/baker.md': agent('baker'),
      '../market/entry/roles/tailor.md': agent('tailor'),
      '../market/off/agents/glazier.md': agent('glazier'),
      '~/.claude/settings.json': {},
    },
    async setUp(w) {
      await claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
      for (const name of ['custom', 'entry', 'off']) await claude(w, 'plugin', 'install', `${name}@market`);
    },
    args: ['--settings', JSON.stringify({ enabledPlugins: { 'off@market': false } })],
    main: calls('custom:baker', 'entry:tailor', 'off:glazier'),
    native: { named: ['baker', 'tailor'], subagents: ran('baker', 'tailor') },
    offers: { tailor: true, glazier: false },
    nothingMoves: true,
  },
  {
    name: "--plugin-dir has an agent with the name of the user's",
    files: {
      ...userAgent('baker'),
      '../extra/.claude-plugin/plugin.json': { name: 'extra' },
      '../extra/agents/baker.md': agent('baker', 'tools: Bash', 'extra'),
    },
    args: ['--plugin-dir', '../extra'],
    main: calls('baker', 'extra:baker'),
    native: { subagents: ran('baker', 'extra') },
  },
];
