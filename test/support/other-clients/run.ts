import { join } from 'node:path';
import type { Sandbox } from '../sandbox.ts';
import type { Job, Report } from './isolated.ts';
import type { ModelRequest } from './mock-openai.ts';
import type { ClientName } from './programs.ts';

const userNamespace = process.getuid?.() === 0 ? [] : ['--map-root-user'];
const LOOPBACK_ONLY = [
  'unshare',
  '--net',
  ...userNamespace,
  'sh',
  '-c',
  'PATH=$PATH:/sbin ip link set lo up && exec "$@"',
  'sh',
];

/** These clients call out by themselves, so they get no network wherever the machine allows a namespace. */
const launcher = Bun.which('unshare') && Bun.spawnSync([...LOOPBACK_ONLY, 'true']).success ? LOOPBACK_ONLY : [];

export type RunOptions = Partial<Pick<Job, 'calls' | 'args' | 'resume' | 'env' | 'project'>>;

async function run(client: ClientName, sandbox: Sandbox, more: Partial<Job>): Promise<Report> {
  const { home, project } = sandbox;
  const job: Job = { client, home, project, args: [], calls: [], ...more, env: { ...sandbox.env, ...more.env } };
  const command = [...launcher, process.execPath, join(import.meta.dir, 'isolated.ts')];
  const { status, out, err } = await sandbox.spawn(command, { stdin: JSON.stringify(job) });
  if (status !== 0) throw new Error(`${client} could not be run: ${err}`);
  return JSON.parse(out);
}

/** Sends the real client one prompt, and returns the requests that it made of the mock. */
export async function askClient(
  client: ClientName,
  sandbox: Sandbox,
  prompt: string,
  options: RunOptions = {},
): Promise<Report & { first: ModelRequest; last: ModelRequest }> {
  const report = await run(client, sandbox, { prompt, ...options });
  const [first, last] = [report.requests[0], report.requests.at(-1)];
  if (!first || !last) throw new Error(`${client} made no request: ${report.output}`);
  return { ...report, first, last };
}

/** Opens the client's terminal interface. Each step waits for a text, then types. */
export const inTerminal = (client: ClientName, sandbox: Sandbox, steps: Job['steps']): Promise<Report> =>
  run(client, sandbox, { steps });

/** Opens Codex, and answers its question about new hooks as a user who trusts them would. */
export async function trustCodexHooks(sandbox: Sandbox): Promise<string> {
  const steps: Job['steps'] = [
    ['Trust all and continue', '\x1b[B'],
    ['', '\r'],
    ['shortcuts', ''],
  ];
  return (await inTerminal('codex', sandbox, steps)).output;
}
