// Skills and slash commands.
import { expect } from 'bun:test';
import { callAgent, useTool } from '../../../support/mock-api.ts';
import { bash, callSkill, calls, logHook, type Scenario, skill, userAgent, userSkill } from '../scenario.ts';

const KIT = '~/.claude/skills/kit';
const BASE = userAgent('baker');
const EVERY_KIND = {
  ...BASE,
  ...userSkill('pickling', '', 'TEXT_pickling $ARGUMENTS'),
  '.claude/commands/origami.md': skill('origami', '', 'TEXT_origami $1 then $0'),
  [`${KIT}/.claude-plugin/plugin.json`]: { name: 'kit' },
  [`${KIT}/skills/macrame/SKILL.md`]: skill('macrame', '', `TEXT_macrame in \${CLAUDE_SKILL_DIR}`),
  [`${KIT}/commands/bonsai.md`]: skill('bonsai'),
};
const EVERY_TEXT = [
  'TEXT_pickling dill',
  'TEXT_origami b then a',
  'TEXT_macrame in /home/.claude/skills/kit/skills/macrame',
  'TEXT_bonsai',
];
const CALL_EVERY_KIND = [
  callSkill('pickling', 'dill'),
  callSkill('origami', 'a b'),
  callSkill('kit:macrame'),
  callSkill('kit:bonsai'),
];
const ALLOW = ['--allowedTools', 'Skill'];
const REFUSED = expect.stringMatching(/^ERROR/);
const ALLOWED = expect.not.stringMatching(/^ERROR/);

export const SKILLS: Scenario[] = [
  {
    name: "the model runs the user's, the project's and a plugin's skills and commands, with arguments",
    files: EVERY_KIND,
    main: CALL_EVERY_KIND,
    native: { main: { texts: EVERY_TEXT } },
    offers: { pickling: true, origami: true, macrame: true, bonsai: true },
  },
  {
    name: 'the user runs them with /name',
    files: EVERY_KIND,
    prompt: '/pickling dill',
    later: [{ prompt: '/origami a b' }, { prompt: '/kit:macrame' }, { prompt: '/kit:bonsai' }],
    native: { main: { texts: EVERY_TEXT } },
  },
  {
    name: 'a subagent runs them',
    files: { ...EVERY_KIND, ...userAgent('tailor', 'tools: Skill') },
    main: calls('tailor'),
    subagents: CALL_EVERY_KIND,
    native: { subagents: [{ agent: 'tailor', texts: EVERY_TEXT }] },
  },
  {
    name: 'they run after /compact, /clear and --continue',
    files: EVERY_KIND,
    later: [
      { prompt: '/compact' },
      { main: [CALL_EVERY_KIND[0]] },
      { prompt: '/clear' },
      { main: [CALL_EVERY_KIND[1]] },
    ],
    restarts: [{ args: ['--continue'], main: CALL_EVERY_KIND.slice(2) }],
    native: { main: { texts: EVERY_TEXT } },
  },
  {
    name: "a skill's allowed-tools and hooks",
    files: {
      ...BASE,
      ...userSkill(
        'pickling',
        `allowed-tools: Bash(touch:*)\nhooks: ${JSON.stringify({ PostToolUse: [logHook('ran', 'Bash')] })}`,
      ),
    },
    args: [...ALLOW, '--permission-mode', 'default'],
    main: [bash('touch before'), callSkill('pickling'), bash('touch after')],
    native: { hooks: ['ran'], main: { results: [REFUSED, ALLOWED, ALLOWED] } },
  },
  {
    name: 'forked skills, with and without an agent',
    files: {
      ...BASE,
      ...userAgent('tailor'),
      ...userSkill('pickling', 'context: fork\nagent: tailor'),
      ...userSkill('origami', 'context: fork'),
    },
    args: ALLOW,
    main: [callSkill('pickling'), callSkill('origami')],
    native: {
      subagents: [
        { agent: 'built-in', texts: ['TEXT_origami'] },
        { agent: 'tailor', tools: ['Read'], texts: ['TEXT_pickling'] },
      ],
    },
  },
  {
    name: 'an agent preloads skills',
    files: { ...EVERY_KIND, ...userAgent('tailor', 'tools: Read\nskills: pickling, kit:bonsai') },
    main: [callAgent('tailor')],
    native: { subagents: [{ texts: ['TEXT_pickling', 'TEXT_bonsai'] }] },
  },
  {
    name: 'deny rules for skills',
    files: { ...EVERY_KIND, '~/.claude/settings.json': { permissions: { deny: ['Skill(pickling)'] } } },
    args: ['--disallowedTools', 'Skill(kit:macrame)'],
    main: CALL_EVERY_KIND,
    native: { main: { results: [REFUSED, ALLOWED, REFUSED, ALLOWED] } },
    // The client lists a denied skill all the same, and only a rule in a file can be read.
    offers: { pickling: false, macrame: true, origami: true },
  },
  {
    name: 'skills that only the user, only the model or nobody may run',
    files: {
      ...BASE,
      ...userSkill('pickling', 'disable-model-invocation: true'),
      ...userSkill('origami', 'user-invocable: false'),
      ...userSkill('macrame'),
      '~/.claude/settings.json': { skillOverrides: { macrame: 'off' } },
    },
    main: [callSkill('pickling'), callSkill('origami'), callSkill('macrame')],
    later: [{ prompt: '/pickling' }],
    native: {
      named: ['baker', 'origami'],
      main: { results: [REFUSED, ALLOWED, REFUSED], texts: ['TEXT_origami', 'TEXT_pickling'] },
    },
    offers: { pickling: false, origami: true, macrame: false },
  },
  {
    name: 'skills that arrive when a file is read: by `paths`, and from a nested folder',
    files: {
      ...BASE,
      ...userSkill('pickling', 'paths: "**/*.txt"'),
      'pkg/.claude/skills/origami/SKILL.md': skill('origami'),
      'pkg/dill.txt': 'Dill',
    },
    main: [useTool('Read', { file_path: 'pkg/dill.txt' }), callSkill('pickling'), callSkill('origami')],
    native: { named: ['baker'], main: { texts: ['TEXT_pickling', 'TEXT_origami'] } },
    staysListed: ['origami', 'pickling'],
  },
  {
    name: "--setting-sources user leaves out the project's skills",
    files: EVERY_KIND,
    args: ['--setting-sources', 'user'],
    main: CALL_EVERY_KIND.slice(0, 2),
    native: { main: { results: [ALLOWED, REFUSED] } },
    offers: { pickling: true, origami: false },
  },
  {
    name: '--disable-slash-commands leaves out every skill',
    files: EVERY_KIND,
    args: ['--disable-slash-commands'],
    main: [callSkill('pickling'), callAgent('baker')],
    native: { named: ['baker'], main: { results: [REFUSED, ALLOWED] } },
    offers: { pickling: false, baker: true },
  },
];
