// What a conversation cannot call, as far as a command hook can see it: the client's flags and the managed settings.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { type Limits, NO_LIMITS, withSettings } from '../mod/limits.ts';
import { claudeSettingsFiles, managedSettingsFiles } from '../places/settings.ts';

/** A tool's name with what follows it in brackets, in a list parted by commas or spaces. */
const TOOL = /\w+(?:\([^)]*\))?/g;

/** The client's command line. Without `/proc`, `ps` gives it with the quoting lost. */
function clientArguments({ env }: Context): string[] {
  if (!/^\d+$/.test(env.CLAUDE_PID ?? '')) return [];
  try {
    if (process.platform === 'linux') return readFileSync(`/proc/${env.CLAUDE_PID}/cmdline`, 'utf8').split('\0');
    return Bun.spawnSync(['/bin/ps', '-ww', '-o', 'args=', '-p', String(env.CLAUDE_PID)])
      .stdout.toString()
      .trim()
      .split(' ');
  } catch {
    return [];
  }
}

/** The words that follow each use of a flag, up to the next flag. Undefined when it is not given. */
function valuesOf(argv: string[], ...flags: string[]): string[] | undefined {
  const uses = argv.flatMap((word, at) => {
    const [, flag = '', value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!flags.includes(flag)) return [];
    const end = argv.findIndex((other, index) => index > at && other.startsWith('-'));
    return [value === undefined ? argv.slice(at + 1, end < 0 ? undefined : end) : [value]];
  });
  return uses.length > 0 ? uses.flat() : undefined;
}

/** `--settings` takes a file, or the JSON itself. */
function flagSettings(argv: string[], context: Context): Record<string, unknown> {
  const words = valuesOf(argv, '--settings') ?? [];
  if (!words[0]?.startsWith('{')) return words[0] ? readObject(resolve(context.cwd, words[0])) : {};
  try {
    return asObject(JSON.parse(/^\{.*\}/s.exec(words.join(' '))?.[0] ?? ''));
  } catch {
    return {};
  }
}

/** The agents in the main agent's `Agent(…)` list. Undefined when it may call any, or we do not hold it. */
function mainAgentsList(index: RegistryIndex, mainAgent: unknown): string[] | undefined {
  const tools =
    typeof mainAgent === 'string'
      ? index.agents().find(({ internal }) => internal.native && internal.listed?.name === mainAgent)?.tools
      : undefined;
  if (!tools || tools.some((tool) => ['Agent', 'Task'].includes(tool))) return undefined;
  return tools.flatMap(
    (tool) =>
      /^(?:Agent|Task)\((.*)\)$/
        .exec(tool)?.[1]
        ?.split(',')
        .map((name) => name.trim()) ?? [],
  );
}

/** The flags that change which agents or skills the client loads, or whether it can call them. */
const LOADING_FLAG =
  /^--(agents?|add-dir|plugin-\w+|settings|setting-sources|tools|bare|safe-mode|restricted|disable-slash-commands|input-format|worktree)\b|^-w$/;

/** Whether the client's command line can be read and has no such flag, and no organisation has a say. */
export function isPlainStart(context: Context): boolean {
  const argv = clientArguments(context);
  const isManaged = managedSettingsFiles().some((path) => existsSync(dirname(path)));
  return argv.length > 0 && !argv.some((word) => LOADING_FLAG.test(word)) && !isManaged;
}

export function readLimits(index: RegistryIndex, context: Context, mainAgent: unknown): Limits {
  const argv = clientArguments(context);
  const sources = valuesOf(argv, '--setting-sources')?.[0]
    ?.split(',')
    .map((source) => source.trim());
  const fromFlags: Limits = {
    ...NO_LIMITS,
    closed: (['user', 'project'] as const).filter((scope) => sources && !sources.includes(scope)),
    only: mainAgentsList(index, mainAgent),
  };
  const deny = valuesOf(argv, '--disallowedTools', '--disallowed-tools')?.join(' ').match(TOOL);
  const limits = withSettings(withSettings(fromFlags, { permissions: { deny } }), flagSettings(argv, context));
  return managedSettingsFiles().reduce((all, path) => withSettings(all, readObject(path), true), limits);
}

/** Adds the rules that the settings files hold now, since one may have been added during the conversation. */
export function withCurrentRules(limits: Limits, context: Context): Limits {
  return claudeSettingsFiles(context).reduce((all, path) => withSettings(all, readObject(path)), limits);
}
