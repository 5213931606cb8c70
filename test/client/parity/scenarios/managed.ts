// Under an organisation's managed settings, where the client lets a user's mod do less.
import { expect } from 'bun:test';
import { ANY_POLICY } from '../../../support/managed.ts';
import {
  agent,
  callSkill,
  calls,
  logHook,
  projectAgent,
  ran,
  type Scenario,
  userAgent,
  userSkill,
} from '../scenario.ts';

const TWO = { ...userAgent('baker'), ...projectAgent('piano-tuner') };
const policy = (settings: object) => ({ 'managed-settings.json': settings });

export const MANAGED: Scenario[] = [
  {
    name: "the organisation's agents stay listed, and beat the user's",
    files: TWO,
    managed: {
      ...ANY_POLICY,
      '.claude/agents/baker.md': agent('baker', 'tools: Bash', 'org'),
      '.claude/agents/tailor.md': agent('tailor'),
    },
    main: calls('baker', 'Baker', 'tailor', 'piano-tuner'),
    native: { subagents: ran('org', 'org', 'piano-tuner', 'tailor') },
    staysListed: ['org', 'tailor'],
  },
  {
    name: 'deny rules in managed-settings.json and managed-settings.d',
    files: { ...TWO, ...userAgent('tailor') },
    managed: {
      ...policy({ permissions: { deny: ['Agent(baker)'] } }),
      'managed-settings.d/10-agents.json': { permissions: { deny: ['Agent(piano-tuner)'] } },
    },
    main: calls('baker', 'Piano Tuner', 'piano-tuner', 'tailor'),
    native: { named: ['tailor'], subagents: ran('tailor') },
    offers: { baker: false, 'piano-tuner': false, tailor: true },
  },
  ...[['agents'], true].map(
    (strictPluginOnlyCustomization): Scenario => ({
      name: `strictPluginOnlyCustomization: ${strictPluginOnlyCustomization} keeps the user's agents out`,
      files: TWO,
      managed: policy({ strictPluginOnlyCustomization }),
      main: calls('baker', 'piano-tuner'),
      native: { named: [], subagents: [] },
      offers: { baker: false, 'piano-tuner': false },
      unhidden: 'no mod',
    }),
  ),
  {
    name: "the organisation's hook matches an agent's name",
    files: TWO,
    managed: policy({ hooks: { SubagentStart: [logHook('start', 'baker')] } }),
    main: calls('baker'),
    native: { hooks: ['start'] },
  },
  {
    name: "allowManagedHooksOnly switches the user's hooks off",
    files: TWO,
    managed: policy({ allowManagedHooksOnly: true }),
    main: calls('baker'),
    native: { subagents: ran('baker') },
    unhidden: 'no mod',
  },
  {
    name: 'with no mod, a deny rule in managed-settings.d holds, and one with a wildcard does not',
    files: TWO,
    withoutMod: true,
    managed: { 'managed-settings.d/10-agents.json': { permissions: { deny: ['Agent(baker)', 'Agent(piano*)'] } } },
    main: calls('baker', 'piano-tuner'),
    native: { named: ['piano-tuner'], subagents: ran('piano-tuner') },
    unhidden: 'no mod',
  },
  {
    name: 'allowedMcpServers allows no tool of ours',
    files: TWO,
    managed: policy({ allowedMcpServers: [] }),
    main: calls('baker', 'Piano Tuner'),
    native: { subagents: ran('baker', 'piano-tuner') },
    unhidden: 'not granted',
  },
  {
    name: 'skills run, and fork into an unlisted agent, called by the model and by the user',
    files: { ...TWO, ...userSkill('pickling', 'context: fork\nagent: baker'), ...userSkill('origami') },
    managed: ANY_POLICY,
    args: ['--allowedTools', 'Skill'],
    main: [callSkill('origami'), callSkill('pickling')],
    restarts: [{ prompt: '/pickling' }],
    native: {
      main: { agent: 'baker', texts: expect.arrayContaining(['TEXT_origami']) },
      subagents: [{ agent: 'baker', tools: ['Read'] }],
    },
    offers: { origami: true },
  },
];
