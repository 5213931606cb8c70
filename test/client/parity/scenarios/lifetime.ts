// What happens to a conversation, and to the agents' files, while it lasts.
import { calls, GIT_INIT, projectAgent, ran, type Scenario, shell, userAgent } from '../scenario.ts';

const TWO = { ...userAgent('baker'), ...projectAgent('tailor') };

export const LIFETIME: Scenario[] = [
  {
    name: 'after /compact and after /clear',
    files: TWO,
    main: calls('baker'),
    later: [{ prompt: '/compact' }, { main: calls('baker', 'tailor') }, { prompt: '/clear' }, { main: calls('Baker') }],
    native: { subagents: ran('baker', 'baker', 'baker', 'tailor') },
    alsoManaged: true,
  },
  {
    name: 'after --continue, and in a forked session',
    files: TWO,
    main: calls('baker'),
    restarts: [
      { args: ['--continue'], main: calls('tailor') },
      { args: ['--continue', '--fork-session'], main: calls('Baker') },
    ],
    native: { subagents: ran('baker', 'baker', 'tailor') },
  },
  {
    name: "a slow SessionStart hook of the user's ends after ours, at the start, after /clear and with --continue",
    files: {
      ...TWO,
      '~/.claude/settings.json': { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'sleep 1' }] }] } },
    },
    main: calls('baker'),
    later: [{ prompt: '/clear' }, { main: calls('tailor') }],
    restarts: [{ args: ['--continue'], main: calls('baker') }],
    native: { subagents: ran('baker', 'baker', 'tailor') },
    offers: { baker: true },
    alsoManaged: true,
  },
  {
    name: 'after /reload-plugins',
    files: TWO,
    main: calls('baker'),
    later: [{ prompt: '/reload-plugins' }, { main: calls('baker', 'tailor') }],
    native: { subagents: ran('baker', 'baker', 'tailor') },
  },
  {
    name: 'an agent is added, and another edited, between conversations',
    files: TWO,
    write: { ...userAgent('glazier'), ...projectAgent('tailor', 'tools: Bash', 'edited') },
    main: calls('glazier', 'tailor'),
    native: { subagents: ran('edited', 'glazier') },
    offers: { glazier: true },
  },
  {
    name: 'an agent is added, and another edited, during a conversation',
    files: TWO,
    later: [
      {
        write: { ...userAgent('glazier'), ...projectAgent('tailor', 'tools: Bash', 'edited') },
        waitFor: 'glazier',
        main: calls('glazier', 'tailor'),
      },
    ],
    native: { subagents: ran('edited', 'glazier') },
    // A later listing of one entry is shorter than what would stand in for it.
    staysListed: ['glazier'],
    alsoManaged: true,
  },
  {
    name: 'git checkout brings one agent and takes away another, during a conversation',
    files: { ...TWO, ...projectAgent('glazier'), ...projectAgent('farrier') },
    setUp: (w) =>
      shell(
        w,
        `${GIT_INIT} && git add -A && git reset -q .claude/agents/tailor.md && git commit -qm first && git checkout -qb other
         git rm -q .claude/agents/glazier.md && git add -A && git commit -qm second`,
      ),
    later: [{ shell: 'git checkout -q main', waitFor: 'glazier', main: calls('glazier', 'tailor') }],
    native: { subagents: ran('glazier') },
    staysListed: ['glazier'],
  },
];
