// Codex gets one hook. It gets no MCP server, since any such server makes `codex exec` wait two seconds at its end.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { join } from 'node:path';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import { causeOf, describeError, RegistryError } from '../../../platform/errors.ts';
import { readIfFile, writeAtomic } from '../../../platform/files.ts';
import { asObject } from '../../../platform/json.ts';
import { shellQuote } from '../../../platform/shell.ts';
import type { ClientSetup, Diagnosis, InstallJob } from '../../client-setup.ts';
import { commandFor, isOnPath, skillsWarning, startFault } from '../../plugin/setup.ts';
import { codex } from '../client.ts';
import { codexFolder } from '../history.ts';
import { findHook, type OurHook, ownFile, withHook, withoutHook } from './hooks-file.ts';

const TRUST = 'Start codex in a terminal. It will say "Hooks need review": trust the hook "Agent Registry" there';

const NOT_PLAIN = 'Codex skips this file, as it is not plain JSON, with no comment, trailing comma or byte order mark';

const inShell = (command: string[]): string => command.map(shellQuote).join(' ');

const hooksPath = (context: Context): string => join(codexFolder(context), 'hooks.json');

function readHooks(context: Context): { text?: string; ours?: OurHook } {
  const path = hooksPath(context);
  try {
    const bytes = readIfFile(path);
    if (bytes && !isUtf8(bytes)) throw new RegistryError('it is not UTF-8');
    return bytes ? { text: String(bytes), ours: findHook(String(bytes)) } : {};
  } catch (error) {
    throw new RegistryError(`${path}: ${causeOf(error)}. It was left as it is; mend it, and try again.`);
  }
}

/** Through a link, as into a folder of dotfiles, and with the permissions that it had. */
function saveHooks(context: Context, text: string): void {
  const path = realOrSelf(hooksPath(context));
  writeAtomic(path, text, { permissions: fs.statSync(path, { throwIfNoEntry: false })?.mode });
}

async function install(job: InstallJob): Promise<void> {
  const { context, dryRun, say, confirm } = job;
  const [path, { text, ours }] = [hooksPath(context), readHooks(context)];
  const command = inShell(commandFor(codex.id, job));
  if (ours?.command === command) return say(`Codex has the hook already, in ${path}`);
  if (dryRun) return say(`Would add a hook for Codex to ${path}`);
  if (text !== undefined && !ours && !(await confirm(`Add a hook to ${path}? The rest of it stays as it is.`)))
    throw new RegistryError(`${path}: it was left as it is, so Codex gets no suggestions. --yes adds the hook.`);
  saveHooks(context, withHook(text ?? '', command));
  say(`Added a hook for Codex to ${path}`);
  if (text?.trim() && !parsed(JSON.parse, text)) say(`${path}: ${NOT_PLAIN}.`);
  say(`${TRUST}. Until then Codex skips it, and "codex exec" does not say so.`);
}

function uninstall(context: Context, dryRun: boolean): string[] {
  const [path, { text = '', ours }] = [hooksPath(context), readHooks(context)];
  if (!ours) return [];
  const isOwn = text === ownFile(ours.command) && !fs.lstatSync(path).isSymbolicLink();
  if (!dryRun && isOwn) fs.rmSync(path);
  else if (!dryRun) saveHooks(context, withoutHook(text, ours));
  const done = `${dryRun ? 'Would remove' : 'Removed'} ${isOwn ? '' : 'the hook from '}${path}`;
  return ours.isLast ? [done] : [done, 'Codex will ask you to trust again the hooks that came after it there.'];
}

function parsed(parse: (text: string) => unknown, text: string): Record<string, unknown> | undefined {
  try {
    return asObject(parse(text));
  } catch {
    return undefined;
  }
}

const finding = (status: Diagnosis['status'], message: string, remedy?: string): Diagnosis => ({
  check: 'client',
  status,
  message,
  remedy,
});

function diagnose(context: Context): Diagnosis {
  const [path, configPath] = [hooksPath(context), join(codexFolder(context), 'config.toml')];
  const text = String(readIfFile(path));
  const config = parsed(Bun.TOML.parse, String(readIfFile(configPath) ?? ''));
  if (!parsed(JSON.parse, text)) return finding('error', `${path}: ${NOT_PLAIN}`, 'Mend it');
  if (!config) return finding('error', `${configPath}: it is not valid TOML, so Codex does not start`, 'Mend it');
  const { ours } = readHooks(context);
  const fault = startFault(codex, context, (command) => inShell(command) === ours?.command);
  if (fault) return fault;
  const states = Object.entries(asObject(asObject(config.hooks).state));
  const place = `:user_prompt_submit:${ours?.group}:${ours?.at}`;
  const isOurs = (key: string): boolean =>
    key.endsWith(place) && realOrSelf(key.slice(0, -place.length)) === realOrSelf(path);
  const state = asObject(states.find(([key]) => isOurs(key))?.[1]);
  if (asObject(config.features).hooks === false || state.enabled === false)
    return finding('warning', `${configPath}: the hook is switched off, so Codex gets no suggestions`, 'Switch it on');
  if (!state.trusted_hash) return finding('warning', 'Codex skips the hook, as you have not trusted it yet', TRUST);
  return skillsWarning(codex, context) ?? finding('ok', `Codex has the hook, in ${path}`);
}

export const codexSetup: ClientSetup = {
  isPresent: (context) => fs.existsSync(codexFolder(context)) || isOnPath(codex.id, context),
  // A file that no longer parses still counts, so that `doctor` and `uninstall` report it.
  isInstalled: (context) => readIfFile(hooksPath(context))?.includes('other_client.js') === true,
  install,
  uninstall,
  check(context) {
    try {
      return [diagnose(context)];
    } catch (error) {
      return [finding('error', describeError(error))];
    }
  },
};
