import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { addSpecialists } from '../support/fleet.ts';
import { ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const [ENTER, DOWN, TAB, CTRL_C] = ['\r', '\x1b[B', '\t', '\x03'];
const QUESTIONS = ['Which agents', 'Copy or move?', 'Go ahead?'];

/** Runs a command on a terminal. Each step waits for a text to appear, then types. */
async function onTerminal(w, command, steps, env = {}) {
  let screen = '';
  let from = 0;
  const waiting = [...steps];
  const child = Bun.spawn(command, {
    cwd: w.project,
    env: { ...w.env, TERM: 'xterm', ...env },
    timeout: 60_000,
    terminal: {
      cols: 80,
      rows: 40,
      data(terminal, data) {
        screen += Buffer.from(data).toString();
        if (!waiting[0] || !Bun.stripANSI(screen.slice(from)).includes(waiting[0][0])) return;
        from = screen.length;
        terminal.write(waiting.shift()[1]);
      },
    },
  });
  const status = await child.exited;
  await Bun.sleep(50);
  child.terminal.close();
  expect(waiting).toEqual([]);
  return { status, screen, text: Bun.stripANSI(screen) };
}

const cli = (...args) => [join(ROOT, 'bin/agent-registry'), ...args];

test('install.sh goes on into the wizard, whose defaults copy everything', async () => {
  const w = world();
  addSpecialists(w);
  const { status, text } = await onTerminal(
    w,
    ['bash', join(ROOT, 'install.sh')],
    QUESTIONS.map((question) => [question, ENTER]),
  );
  expect(status).toBe(0);
  expect(text).toMatch(/infra +2 +\d+ +\d+/);
  expect(text).toMatch(/Registered 5 agents[\s\S]*\$ agent-registry search/);
  expect(Object.keys(tree(w.at('~/.claude/agents')))).toHaveLength(5);
});

test('typing filters the agents, and only the picked one moves', async () => {
  const w = world();
  addSpecialists(w);
  const steps = [
    ['Which agents', DOWN + DOWN + ENTER],
    ['Pick agents', 'helm'],
    ['1 match', TAB + ENTER],
    ['Copy or move?', DOWN + ENTER],
    ['Go ahead?', ENTER],
  ];
  expect((await onTerminal(w, cli('init'), steps)).text).toContain('Moved 1 agent');
  expect(await w.ids()).toEqual(['kubernetes-operator']);
  expect(w.exists('~/.claude/agents/infra/kubernetes-operator.md')).toBe(false);
});

test('a category is picked as a whole', async () => {
  const w = world();
  addSpecialists(w);
  await onTerminal(w, cli('init', '--copy'), [
    ['Which agents', DOWN + ENTER],
    ['Pick categories', 'infra'],
    ['1 match', TAB + ENTER],
    ['Go ahead?', ENTER],
  ]);
  expect(await w.ids()).toEqual(['kubernetes-operator', 'terraform-engineer']);
});

test.each([0, 1, 2])('Ctrl-C at question %i changes nothing', async (at) => {
  const w = world();
  addSpecialists(w);
  const before = tree(w.root);
  const steps = QUESTIONS.slice(0, at + 1).map((question, n) => [question, n === at ? CTRL_C : ENTER]);
  expect(await onTerminal(w, cli('init'), steps)).toMatchObject({
    status: 130,
    text: expect.stringContaining('Nothing was changed'),
  });
  expect(tree(w.root)).toEqual(before);
});

test('a terminal gets colour unless NO_COLOR is set', async () => {
  const w = world();
  expect((await onTerminal(w, cli('search', 'debug'), [])).screen).toContain('\x1b[');
  expect((await onTerminal(w, cli('search', 'debug'), [], { NO_COLOR: '1' })).screen).not.toContain('\x1b[');
});
