// Installing takes seconds, so a test file installs once, and each of its sandboxes links to that.
import { afterAll } from 'bun:test';
import fs from 'node:fs';
import { Sandbox } from './sandbox.ts';

export const SKILL = '~/.claude/skills/agent-registry';
export const RUNTIME = '~/.claude/agent-registry/runtime/bun';
const BYTECODE = '~/.claude/agent-registry/cache/v1/code';

export interface InstallOptions {
  /** The command that registers the agents. False leaves them unregistered. */
  init?: string | false;
  /** The sandbox gets files of its own, which the test may change. */
  copy?: boolean;
  /** As on a client that has no mods, where only the command hooks run. */
  withoutMod?: boolean;
}

export type Install = (w: Sandbox, options?: InstallOptions) => Promise<void>;

/** Call at the top of a test file. Returns what gives a sandbox the result of `install.sh --yes`. */
export function useInstall(): Install {
  let installed: Sandbox | undefined;
  let done: Promise<unknown> | undefined;
  afterAll(() => installed?.dispose());
  return async (w, { init = 'init --all --yes', withoutMod, copy = withoutMod } = {}) => {
    installed ??= new Sandbox();
    done ??= installed.install('--yes');
    await done;
    w.link(RUNTIME, installed.at(RUNTIME));
    if (copy) fs.cpSync(installed.at(SKILL), w.at(SKILL), { recursive: true });
    else for (const path of [SKILL, BYTECODE]) w.link(path, installed.at(path));
    const hooks = `${SKILL}/hooks/hooks.json`;
    if (withoutMod) w.write(hooks, { ...JSON.parse(w.read(hooks)), modules: undefined });
    await w.json('config set skills true');
    if (init) await w.json(init);
  };
}
