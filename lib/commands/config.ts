import { asObject } from '../platform/json.ts';
import { editSetting } from '../store/settings/edit-settings.ts';
import {
  isSettingName,
  readSettings,
  type SettingName,
  settingFault,
  settingsSchema,
} from '../store/settings/settings.ts';
import { did, dryRunNote } from './cli/change.ts';
import { changeSettings } from './cli/choice.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun, type Result, UsageError } from './cli/command.ts';
import { dim, fit, pad } from './cli/style.ts';

const OPTIONS = { project: { short: 'p', help: "Change the project's settings, not your own" }, ...DRY_RUN } as const;

const USAGE = '[get KEY | set KEY VALUE | unset KEY]';
const NAMES = Object.keys(settingsSchema.shape) as SettingName[];
const DEFAULTS = settingsSchema.parse({});

function keysOf(path: string): [SettingName, ...string[]] {
  const [first = '', ...rest] = path.split('.');
  const name = first.replaceAll('-', '_');
  if (!isSettingName(name)) throw new UsageError(`"${first}" is not a setting. They are: ${NAMES.join(', ')}.`);
  if (rest.length > 0 && name !== 'overrides' && name !== 'teams') throw new UsageError(`"${name}" has no parts.`);
  return [name, ...rest];
}

/** JSON where it is that; otherwise text, or for a list its comma-separated items. */
function valueFrom(text: string, [name, ...rest]: ReturnType<typeof keysOf>): unknown {
  const wantsList = rest.length === 0 && Array.isArray(DEFAULTS[name]);
  try {
    const value: unknown = JSON.parse(text);
    if (!wantsList || Array.isArray(value)) return value;
  } catch {}
  // Commas inside braces belong to a pattern.
  return wantsList
    ? text
        .split(/,(?![^{]*\})/)
        .map((item) => item.trim())
        .filter(Boolean)
    : text;
}

function show({ context, terminal, warn }: Invocation, path: string | undefined): Result {
  const { settings, faults, files } = readSettings(context);
  for (const fault of faults) warn(fault);
  if (path !== undefined) {
    const value = keysOf(path).reduce<unknown>((parent, key) => asObject(parent)[key], settings) ?? null;
    return { json: value, lines: () => JSON.stringify(value, null, 2).split('\n') };
  }
  const rows = NAMES.map((name) => {
    const head = `${pad(name, 17)}${pad(JSON.stringify(settings[name]), 7)}  `;
    return head + dim(fit(settingsSchema.shape[name].description ?? '', head.length, terminal));
  });
  return { json: settings, lines: () => [...rows, '', ...files.map((file) => dim(`Read from ${file}`))] };
}

function write(given: Invocation<typeof OPTIONS>, path: string, text: string | undefined): Result {
  const keys = keysOf(path);
  const value = text === undefined ? undefined : valueFrom(text, keys);
  const fault =
    value !== undefined && keys.length === 1 && settingFault(keys[0], value, given.flags.project ? 'project' : 'user');
  if (fault) throw new UsageError(fault);
  const { file } = changeSettings(given, (transaction, scope) => ({
    file: editSetting(transaction, scope, keys, value),
  }));
  const what =
    value === undefined
      ? `${did(isDryRun(given), 'Unset', 'unset')} ${path}`
      : `${did(isDryRun(given), 'Set', 'set')} ${path} to ${JSON.stringify(value)}`;
  return {
    json: { key: keys.join('.'), value: value ?? null, path: file },
    lines: () => [`${what} in ${file}`, ...dryRunNote(given)],
  };
}

export const command = defineCommand({
  usage: USAGE,
  arity: [0, 3],
  details:
    'With no arguments it shows every setting. For example:\n  config set threshold 0.6\n  config set exclude "marketing/*,*-legacy" --project\n  config set overrides.code-reviewer.tier L2',
  options: OPTIONS,
  run(invocation) {
    const { args } = invocation;
    const verb = ['get', 'set', 'unset', 'list'].find((word) => word === args[0]);
    const [key, value, extra] = verb ? args.slice(1) : args;
    const action = verb ?? (value === undefined ? 'get' : 'set');
    if (
      extra !== undefined ||
      (action === 'set') !== (value !== undefined) ||
      (action === 'unset' && key === undefined)
    ) {
      throw new UsageError(`Use: agent-registry config ${USAGE}`);
    }
    return key !== undefined && (action === 'set' || action === 'unset')
      ? write(invocation, key, value)
      : show(invocation, key);
  },
});
