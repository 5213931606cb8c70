import fs from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import { destinationOf } from '../../platform/boundary.ts';
import { encodingFault } from '../../platform/decode.ts';
import { RegistryError } from '../../platform/errors.ts';
import { writeAtomic } from '../../platform/files.ts';
import { asObject, parseJson, readJson, readJsonText } from '../../platform/json.ts';
import type { HomeScope } from '../../platform/paths.ts';
import type { Transaction } from '../transaction.ts';
import { projectLimit, SETTINGS_VERSION, type SettingName, settingFault } from './settings.ts';

const FORMAT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** Sets one value, or with `undefined` removes it. The file's comments and layout stay. Returns the file's path. */
export function editSetting(transaction: Transaction, scope: HomeScope, keys: string[], value: unknown): string {
  const path = transaction.home(scope).at('settings.json');
  // A file that does not parse is refused here, and so never overwritten.
  const before = readJson(path);
  if (before !== undefined && before !== asObject(before)) throw new RegistryError(`${path}: it is not a JSON object`);
  const current = keys.reduce<unknown>((parent, key) => asObject(parent)[key], before);
  if (value === undefined && current === undefined) return path;

  const garbled = before !== undefined && encodingFault(fs.readFileSync(path));
  if (garbled) throw new RegistryError(`${path} was not changed: ${garbled}`);
  let text = before === undefined ? '{}\n' : (readJsonText(path) ?? '');
  const set = (at: string[], to: unknown): void => {
    text = applyEdits(text, modify(text, at, to, FORMAT));
  };
  if (asObject(before).version === undefined) set(['version'], SETTINGS_VERSION);
  set(keys, value);

  const [name = ''] = keys;
  const after = asObject(parseJson(text))[name];
  const limit = scope === 'project' && projectLimit(name as SettingName, after, transaction.homeSettings.user);
  const fault = value !== undefined && (settingFault(name, after, scope) ?? (limit && `${limit}; leave out --project`));
  if (fault) throw new RegistryError(`${path} was not changed: ${fault}`);
  if (transaction.dryRun) return path;
  // People link their settings into a dotfiles folder, and the link should stay one.
  const target = destinationOf(path);
  writeAtomic(target, text, { permissions: fs.statSync(target, { throwIfNoEntry: false })?.mode, durable: true });
  transaction.changed = true;
  return path;
}
