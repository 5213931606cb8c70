import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { dispatch } from '../../lib/commands/cli/dispatch.ts';
import { type Context, locate } from '../../lib/platform/context.ts';

export const ROOT = resolve(import.meta.dir, '../..');

export interface Outcome {
  status: number | null;
  out: string;
  err: string;
  bytes: Buffer;
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  stdin?: string | Uint8Array;
}

export function agentFile(
  name: string,
  description = `Handles ${name} matters`,
  header = '',
  body = `You are ${name}.`,
): string {
  return `---\nname: ${name}\ndescription: ${description}\n${header && `${header.trimEnd()}\n`}---\n${body}\n`;
}

/** Every file and link below a folder, with its bytes and mode, or its target. */
export function tree(root: string, folder = ''): Record<string, string> {
  if (!fs.existsSync(join(root, folder))) return {};
  const parts = fs.readdirSync(join(root, folder), { withFileTypes: true }).map((entry) => {
    const [key, path] = [join(folder, entry.name), join(root, folder, entry.name)];
    if (entry.isDirectory()) return tree(root, key);
    if (entry.isSymbolicLink()) return { [key]: `-> ${fs.readlinkSync(path)}` };
    return { [key]: `${(fs.statSync(path).mode & 0o777).toString(8)} ${fs.readFileSync(path, 'latin1')}` };
  });
  return Object.assign({}, ...parts);
}

/** A scratch HOME and project, and an environment with nothing of the machine's in it. */
export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'agent-registry-test-')));
  readonly home: string;
  readonly project = join(this.root, 'project');
  readonly env: Record<string, string>;
  /** Set it to move the clock of in-process commands. */
  now?: Date;

  constructor(homeName = 'home') {
    this.home = join(this.root, homeName);
    for (const folder of [this.home, join(this.project, '.git'), join(this.root, 'tmp')])
      fs.mkdirSync(folder, { recursive: true });
    this.env = {
      HOME: this.home,
      PATH: '/usr/bin:/bin',
      TMPDIR: join(this.root, 'tmp'),
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0',
    };
  }

  /** `~/x` is in the home, and any other relative path in the project. */
  at(path: string): string {
    return path.startsWith('~/') ? join(this.home, path.slice(2)) : resolve(this.project, path);
  }

  write(path: string, content: string | Uint8Array | object, mode?: number): string {
    const file = this.at(path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    if (mode) fs.chmodSync(file, mode);
    return file;
  }

  read = (path: string): string => fs.readFileSync(this.at(path), 'utf8');
  exists = (path: string): boolean => fs.existsSync(this.at(path));
  delete = (path: string): void => fs.rmSync(this.at(path), { recursive: true });

  link(path: string, target: string): void {
    fs.mkdirSync(dirname(this.at(path)), { recursive: true });
    fs.symlinkSync(target, this.at(path));
  }

  /** Writes one of the user's agents, as `category/name` or `name`. */
  agent(key: string, description?: string, header?: string, body?: string): string {
    return this.write(`~/.claude/agents/${key}.md`, agentFile(key.replace(/.*\//, ''), description, header, body));
  }

  context({ cwd = this.project, env }: RunOptions = {}): Context {
    return { ...locate({ ...this.env, ...env }, cwd), now: () => this.now ?? new Date() };
  }

  /** Runs the CLI in this process. A string is split at spaces. */
  async cli(
    line: string | string[],
    options: RunOptions & { columns?: number; color?: boolean } = {},
  ): Promise<Outcome> {
    const out: Buffer[] = [];
    let err = '';
    const status = await dispatch(typeof line === 'string' ? line.split(' ') : line, this.context(options), {
      columns: options.columns,
      color: options.color ?? false,
      canAsk: () => false,
      out: (data) => void out.push(Buffer.from(data)),
      err: (text) => {
        err += text;
      },
      stdin: () => new Blob([options.stdin ?? '']).stream(),
    });
    return { status, out: Buffer.concat(out).toString(), err, bytes: Buffer.concat(out) };
  }

  /** The same with `--json`, failing on any exit status but 0. */
  async json(line: string | string[], options?: RunOptions) {
    const { status, out, err } = await this.cli(
      [...(typeof line === 'string' ? line.split(' ') : line), '--json'],
      options,
    );
    if (status !== 0) throw new Error(`${line} exited ${status}: ${err}${out}`);
    return JSON.parse(out);
  }

  async ids(options?: RunOptions): Promise<string[]> {
    return (await this.json('list', options)).agents.map(({ id }: { id: string }) => id).sort();
  }

  async spawn(command: string[], { cwd = this.project, env, stdin }: RunOptions = {}): Promise<Outcome> {
    const child = Bun.spawn(command, {
      cwd,
      env: { ...this.env, ...env },
      stdin: stdin === undefined ? 'ignore' : new Blob([stdin]),
      stderr: 'pipe',
      timeout: 240_000,
    });
    const [bytes, err] = await Promise.all([
      new Response(child.stdout).arrayBuffer(),
      new Response(child.stderr).text(),
    ]);
    return { status: await child.exited, out: Buffer.from(bytes).toString(), err, bytes: Buffer.from(bytes) };
  }

  /** The command line of a hook as hooks.json registers it. */
  hookCommand(script: string, root = ROOT): string[] {
    const { hooks } = JSON.parse(fs.readFileSync(join(ROOT, 'hooks/hooks.json'), 'utf8'));
    const all = (Object.values(hooks).flat() as { hooks: { command: string; args: string[] }[] }[]).flatMap(
      (group) => group.hooks,
    );
    const hook = all.find(({ args }) => args.at(-1)?.endsWith(`/${script}.js`));
    if (!hook) throw new Error(`hooks.json does not register ${script}`);
    // The installer puts the path of a Bun in place of `bun`, as this does.
    return [process.execPath, ...hook.args.map((word) => word.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, () => root))];
  }

  /** Runs a hook as a process, and returns what it printed. It must exit 0 with nothing on stderr. */
  async hook(script: string, input: object, options: RunOptions & { root?: string } = {}) {
    const stdin = JSON.stringify({ cwd: options.cwd ?? this.project, session_id: 'one', ...input });
    const { status, out, err } = await this.spawn(this.hookCommand(script, options.root), {
      ...options,
      stdin,
      env: { AGENT_REGISTRY_DEBUG: '1', ...options.env },
    });
    if (status !== 0 || err) throw new Error(`${script} exited ${status}: ${err}`);
    return out ? JSON.parse(out) : undefined;
  }

  /** The context that the prompt hook adds, or ''. */
  async suggest(
    prompt: string,
    session: string = crypto.randomUUID(),
    options?: RunOptions & { root?: string },
  ): Promise<string> {
    return (
      (await this.hook('user_prompt_search', { prompt, session_id: session }, options))?.hookSpecificOutput
        .additionalContext ?? ''
    );
  }

  async install(...flags: string[]): Promise<Outcome> {
    const outcome = await this.spawn(['bash', join(ROOT, 'install.sh'), ...flags]);
    if (outcome.status !== 0) throw new Error(`install.sh exited ${outcome.status}: ${outcome.err}`);
    return outcome;
  }

  dispose(): void {
    // A background process of ours may still be writing.
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
