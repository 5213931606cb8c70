import { join } from 'node:path';
import { type ApiRequest, MockApi, type Step } from './mock-api.ts';
import { type Outcome, ROOT, type Sandbox } from './sandbox.ts';

export const CLAUDE = join(ROOT, 'node_modules/.bin/claude');

export interface Turn extends Outcome {
  /** The main conversation's first and last requests. */
  first: ApiRequest;
  last: ApiRequest;
  main: ApiRequest[];
  subagents: ApiRequest[];
}

export interface TurnOptions {
  main?: Step[];
  subagents?: Step[];
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** A command that starts the client, such as the one from `underManagedSettings`. */
  launcher?: string[];
  /** How many milliseconds `converse` may take. */
  timeout?: number;
}

export function clientEnv(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

async function withApi<T>(options: TurnOptions, use: (api: MockApi) => Promise<T>): Promise<T> {
  const api = Object.assign(new MockApi(), {
    main: [...(options.main ?? [])],
    subagents: [...(options.subagents ?? [])],
  });
  try {
    return await use(api);
  } finally {
    api.close();
  }
}

/** Runs one of the real client's commands, such as `plugin install`. */
export function claude(sandbox: Sandbox, ...args: string[]): Promise<Outcome> {
  return withApi({}, async (api) => {
    const outcome = await sandbox.spawn([CLAUDE, ...args], { env: clientEnv(api.url) });
    if (outcome.status !== 0)
      throw new Error(`claude ${args.join(' ')} exited ${outcome.status}: ${outcome.err}${outcome.out}`);
    return outcome;
  });
}

/** Sends the real client one prompt, and returns the requests that it made of the mock. */
export function ask(sandbox: Sandbox, prompt: string, options: TurnOptions = {}): Promise<Turn> {
  return withApi(options, async (api) => {
    const command = [...(options.launcher ?? []), CLAUDE, '-p', prompt, ...(options.args ?? [])];
    const outcome = await sandbox.spawn(command, { cwd: options.cwd, env: { ...clientEnv(api.url), ...options.env } });
    const main = api.requests.filter(({ subagent }) => !subagent);
    const [first, last] = [main[0], main.at(-1)];
    if (!first || !last)
      throw new Error(`The client made no request, and exited ${outcome.status}: ${outcome.err}${outcome.out}`);
    return { ...outcome, first, last, main, subagents: api.requests.filter(({ subagent }) => subagent) };
  });
}

/** Sends a prompt. Returns that turn's requests, and what the client printed. */
export type Say = (prompt: string) => Promise<ApiRequest[] & { printed: string }>;

/** Holds one process of the client open over several prompts. */
export function converse(
  sandbox: Sandbox,
  talk: (say: Say, api: MockApi) => Promise<void>,
  options: TurnOptions = {},
): Promise<void> {
  const streaming = ['--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];
  return withApi(options, async (api) => {
    const child = Bun.spawn([...(options.launcher ?? []), CLAUDE, '-p', ...streaming, ...(options.args ?? [])], {
      cwd: options.cwd ?? sandbox.project,
      env: { ...sandbox.env, ...clientEnv(api.url), ...options.env },
      stdin: 'pipe',
      timeout: options.timeout ?? 120_000,
    });
    const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
    const say: Say = async (content) => {
      const from = api.requests.length;
      child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
      await child.stdin.flush();
      let printed = '';
      while (!/"type":"result"[^\n]*\n/.test(printed)) {
        const { value, done } = await output.read();
        if (done) throw new Error(`The client ended during "${content}"`);
        printed += value;
      }
      return Object.assign(api.requests.slice(from), { printed });
    };
    try {
      await talk(say, api);
    } finally {
      child.kill();
      await child.exited;
    }
  });
}

/** Marks the project as trusted, as the client's first-run question would. */
export function trustProject(sandbox: Sandbox): void {
  sandbox.write('~/.claude.json', { projects: { [sandbox.project]: { hasTrustDialogAccepted: true } } });
}
