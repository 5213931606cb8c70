import { addressOf, qualifiedIds, uniqueName } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readObject } from '../../platform/json.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { Exclusion } from '../resolve/exclusion.ts';
import { agentsOf, assembleFleet } from '../resolve/fleet.ts';
import type { Transaction } from '../transaction.ts';
import { editSetting } from './edit-settings.ts';
import { mergeSettings, settingFault } from './settings.ts';

/** What one entry of a list means. */
export type Meaning = (entry: string) => IndexedAgent[];

export interface Choice {
  agents: IndexedAgent[];
  /** Globs and categories that cover some of them. They are saved as typed, and so cover what is installed later too. */
  patterns: string[];
  /** The choice is for this project alone, though it is about the user's own items. */
  isForHere?: boolean;
}

/** Every agent and skill that shows here, ready to be matched. */
export function exclusionFor(transaction: Transaction): Exclusion {
  const { members, skills } = assembleFleet(transaction);
  return new Exclusion(agentsOf([...members, ...skills]), transaction.settings, transaction.context);
}

/** The source of a plugin that was installed for one project ends in a mark for that project. */
export const belongsToProject = ({ scope, source }: IndexedAgent): boolean =>
  scope === 'project' || (scope === 'plugin' && source.includes('#'));

/** An id such as `moved:reviewer` is made up for one clash, and means nothing once that is over. */
function hasLastingId(agent: IndexedAgent): boolean {
  const { id, scope, internal } = agent;
  return scope === 'plugin' || [internal.slug, internal.listed?.name, ...qualifiedIds(agent)].includes(id);
}

/** One home's `pins`, `exclude` or `include`, while it is being changed. */
export class NameList {
  entries: string[];
  private readonly saved: string[];

  /** A list with a fault is refused, since saving the part that we can read would lose the rest. */
  constructor(
    private readonly transaction: Transaction,
    private readonly scope: HomeScope,
    private readonly name: 'pins' | 'exclude' | 'include',
    private readonly exclusion: Exclusion,
  ) {
    const path = transaction.home(scope).at('settings.json');
    const written = transaction.homeSettings[scope]?.values[name] ?? [readObject(path)[name] ?? []].flat();
    const fault = settingFault(name, written, scope);
    if (fault) throw new RegistryError(`${path} was not changed: ${fault}`);
    this.saved = this.entries = written as string[];
  }

  /** In the user's settings, an entry about a project's items names that project, or it would reach their namesakes. */
  private placed(entry: string, agents: IndexedAgent[], isForHere = false): string {
    const isLocal = isForHere || (agents.length > 0 && agents.every(belongsToProject));
    return this.scope === 'user' && isLocal ? this.exclusion.withPlace(entry) : entry;
  }

  /** Entries that mean these agents and no others: the id, or where that means more, the file's address. */
  private entriesFor(agents: IndexedAgent[], meaning: Meaning, isForHere?: boolean): string[] {
    const wanted = new Set(agents);
    return agents.map((agent) => {
      const isPrecise = (entry: string): boolean =>
        meaning(entry).includes(agent) && meaning(entry).every((meant) => wanted.has(meant));
      const entry = [...(hasLastingId(agent) ? [agent.id] : []), addressOf(agent)].find(isPrecise);
      return this.placed(entry ?? uniqueName(agent), [agent], isForHere);
    });
  }

  /** Adds the patterns, and an entry for each agent that the list does not cover then. */
  add({ agents, patterns, isForHere }: Choice, meaning: Meaning): void {
    const entries = [...this.entries, ...patterns.map((entry) => this.placed(entry, this.exclusion.matches(entry)))];
    const covered = new Set(entries.flatMap(meaning));
    const left = agents.filter((agent) => !covered.has(agent));
    this.entries = [...entries, ...this.entriesFor(left, meaning, isForHere)];
  }

  /** Takes out the patterns and the agents. An entry that means others too gives way to entries for those. */
  remove({ agents, patterns }: Choice, meaning: Meaning): void {
    const unwanted = new Set(agents);
    this.entries = this.without(patterns).flatMap((entry) => {
      const meant = meaning(entry);
      const others = meant.filter((agent) => !unwanted.has(agent));
      const isForHere = this.exclusion.withoutPlace(entry) !== entry;
      return others.length === meant.length ? entry : this.entriesFor(others, meaning, isForHere);
    });
  }

  without(patterns: string[]): string[] {
    const typed = new Set<string | undefined>(patterns);
    return this.entries.filter((entry) => !typed.has(entry) && !typed.has(this.exclusion.withoutPlace(entry)));
  }

  /** Saves the list if it has changed. Later steps of the transaction see it, in a dry run too. */
  save(): void {
    const { transaction, scope, name } = this;
    const list = [...new Set(this.entries)];
    if (Bun.deepEquals(list, this.saved)) return;
    editSetting(transaction, scope, [name], list.length === 0 && name === 'include' ? undefined : list);
    const settings = transaction.homeSettings[scope];
    if (settings) settings.values[name] = list;
    transaction.settings = mergeSettings(transaction.homeSettings);
  }
}
