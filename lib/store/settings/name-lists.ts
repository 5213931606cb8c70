import { addressOf, qualifiedIds, uniqueName } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readObject } from '../../platform/json.ts';
import type { HomeScope } from '../../platform/paths.ts';
import type { Transaction } from '../transaction.ts';
import { editSetting } from './edit-settings.ts';
import { mergeSettings, settingFault } from './settings.ts';

/** The settings that are lists of agents and skills. */
type ListName = 'pins' | 'exclude' | 'include';

/** What one entry of such a list means. */
export type Meaning = (entry: string) => IndexedAgent[];

/** An id such as `moved:reviewer` is made up for one clash, and means nothing once that is over. */
function hasLastingId(agent: IndexedAgent): boolean {
  const { id, scope, internal } = agent;
  return scope === 'plugin' || [internal.slug, internal.listed?.name, ...qualifiedIds(agent)].includes(id);
}

/** Entries that mean these agents and no others: the id, or where that means more, the file's address. */
export function entriesFor(agents: IndexedAgent[], meaning: Meaning): string[] {
  const uids = new Set(agents.map(({ internal }) => internal.uid));
  const isPrecise = (entry: string): boolean => meaning(entry).every(({ internal }) => uids.has(internal.uid));
  const entryFor = (agent: IndexedAgent): string =>
    [...(hasLastingId(agent) ? [agent.id] : []), addressOf(agent)].find(isPrecise) ?? uniqueName(agent);
  return [...new Set(agents.map(entryFor))];
}

/** The list less these agents. An entry that means others too gives way to entries for those. */
export function withoutAgents(list: string[], agents: IndexedAgent[], meaning: Meaning): string[] {
  const uids = new Set(agents.map(({ internal }) => internal.uid));
  return list.flatMap((entry) => {
    const meant = meaning(entry);
    const others = meant.filter(({ internal }) => !uids.has(internal.uid));
    return others.length === meant.length ? entry : entriesFor(others, meaning);
  });
}

/** One home's list. One with a fault is refused, since saving the part that we can read would lose the rest. */
export function readList(transaction: Transaction, scope: HomeScope, name: ListName): string[] {
  const valid = transaction.homeSettings[scope]?.values[name];
  if (valid) return valid;
  const path = transaction.home(scope).at('settings.json');
  const written = [readObject(path)[name] ?? []].flat();
  const fault = settingFault(name, written, scope);
  if (fault) throw new RegistryError(`${path} was not changed: ${fault}`);
  return written as string[];
}

/** Saves a list if it has changed. Later steps of the transaction see it, in a dry run too. */
export function saveList(transaction: Transaction, scope: HomeScope, name: ListName, entries: string[]): void {
  const list = [...new Set(entries)];
  if (Bun.deepEquals(list, readList(transaction, scope, name))) return;
  editSetting(transaction, scope, [name], list.length === 0 && name === 'include' ? undefined : list);
  const settings = transaction.homeSettings[scope];
  if (settings) settings.values[name] = list;
  transaction.settings = mergeSettings(transaction.homeSettings);
}
