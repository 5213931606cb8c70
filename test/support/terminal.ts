import { expect } from 'bun:test';
import { join } from 'node:path';
import { ROOT } from './sandbox.ts';

export const [ENTER, DOWN, TAB, CTRL_C] = ['\r', '\x1b[B', '\t', '\x03'];

/** Runs a command on a terminal. Each step waits for a text to appear, then types. */
export async function onTerminal(w, command, steps, env = {}) {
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

export const cli = (...args) => [join(ROOT, 'bin/agent-registry'), ...args];
