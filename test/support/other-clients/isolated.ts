// The process that run.ts starts in a network namespace, where the mock and the client must both be.
// It reads a job on stdin, runs the client once, and prints what happened.
import { type Call, type ModelRequest, serveMock } from './mock-openai.ts';
import { type ClientName, type Launch, PROGRAMS } from './programs.ts';

export interface Job extends Omit<Launch, 'url'> {
  client: ClientName;
  env: Record<string, string>;
  calls: Call[];
  /** For the terminal interface: each step waits for a text, then types. The client is ended after the last. */
  steps?: [text: string, keys: string][];
}

export interface Report {
  requests: ModelRequest[];
  output: string;
  milliseconds: number;
}

const TIME_LIMIT = 120_000;
const job: Job = await Bun.stdin.json();
const { url, requests } = serveMock(job.calls);
const { command, env } = PROGRAMS[job.client]({ ...job, url });
const options = { cwd: job.project, env: { ...job.env, ...env, PWD: job.project }, timeout: TIME_LIMIT };

async function inPipes(): Promise<string> {
  const child = Bun.spawn(command, { ...options, stderr: 'pipe' });
  return (await Promise.all([child.stdout.text(), child.stderr.text()])).join('');
}

async function onTerminal(steps: NonNullable<Job['steps']>): Promise<string> {
  let screen = '';
  const child = Bun.spawn(command, {
    ...options,
    env: { ...options.env, TERM: 'xterm' },
    terminal: {
      cols: 120,
      rows: 40,
      data(terminal, data) {
        screen += Buffer.from(data).toString();
        // The interface waits to be told where the cursor is.
        if (Buffer.from(data).includes('\x1b[6n')) terminal.write('\x1b[1;1R');
      },
    },
  });
  // Words are placed by moving the cursor, so spaces cannot be compared.
  const shows = (text: string, from: number): boolean =>
    Bun.stripANSI(screen.slice(from)).replace(/\s/g, '').includes(text.replace(/\s/g, ''));
  let from = 0;
  for (const [text, keys] of steps) {
    while (!shows(text, from)) {
      if (child.exitCode !== null || child.killed) throw new Error(`Never saw "${text}" in: ${Bun.stripANSI(screen)}`);
      await Bun.sleep(50);
    }
    // Keys that come too soon after a question are taken for a paste, or dropped.
    await Bun.sleep(700);
    from = screen.length;
    child.terminal?.write(keys);
  }
  child.kill();
  await child.exited;
  return Bun.stripANSI(screen);
}

const began = performance.now();
const output = await (job.steps ? onTerminal(job.steps) : inPipes());
const report: Report = { requests, output, milliseconds: performance.now() - began };
await Bun.write(Bun.stdout, JSON.stringify(report));
process.exit(0);
