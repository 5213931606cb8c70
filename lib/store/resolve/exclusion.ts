import { Directory } from '../../catalog/directory.ts';
import { qualifiedIds } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import type { Context } from '../../platform/context.ts';
import { toPortable } from '../../platform/paths.ts';
import type { Settings } from '../settings/settings.ts';

/** `deployer in ~/work/shop` is an entry that holds in that project alone. */
const PLACED = /^(.+?) in ((?:~|\$CONFIG|[A-Za-z]:)?[\\/].*)$/;

export function isGlob(text: string): boolean {
  return /^!|[*?[{\\]/.test(text);
}

function textsOf(names: string[], category: string): string[] {
  return [category, ...names, ...names.map((name) => `${category}/${name}`)].map((text) => text.toLowerCase());
}

/** Whether any pattern matches an agent's id, name, category or `category/name`, in any case. */
export function nameMatcher(patterns: string[]): (names: string[], category: string) => boolean {
  const globs = patterns.map((pattern) => new Bun.Glob(pattern.toLowerCase()));
  return (names, category) => textsOf(names, category).some((text) => globs.some((glob) => glob.match(text)));
}

/** The qualified id that an agent had before it got the bare name. A pattern that covered it then still does. */
function formerIds(agent: IndexedAgent): string[] {
  return agent.internal.aliases?.filter((alias) => alias.includes(':') && qualifiedIds(agent).includes(alias)) ?? [];
}

/** The folders that stand for this project, nearest first. A worktree goes by its main checkout. */
function placesOf(context: Context): string[] {
  const { loaded, worktree } = host.projectFolders(context);
  const inMain = loaded.map((folder) => (worktree ? folder.replace(worktree.root, () => worktree.main) : folder));
  return [...inMain.map((folder) => toPortable(folder, context)), ...inMain];
}

/** Tells which agents and skills the entries of the settings `exclude`, `include` and `pins` mean. */
export class Exclusion {
  readonly directory: Directory;
  private readonly includesSkills: boolean;
  private readonly places: string[];
  private table?: Map<string, IndexedAgent[]>;

  constructor(agents: IndexedAgent[], { skills }: Pick<Settings, 'skills'>, context?: Context) {
    this.directory = new Directory(agents);
    this.includesSkills = skills;
    this.places = context ? placesOf(context) : [];
  }

  /** An entry that holds in this project alone. */
  withPlace(entry: string): string {
    return this.places[0] ? `${entry} in ${this.places[0]}` : entry;
  }

  /** The name or pattern of an entry, or undefined if the entry is for another project. */
  withoutPlace(entry: string): string | undefined {
    const [, name = entry, place] = PLACED.exec(entry) ?? [];
    return place === undefined || this.places.includes(place) ? name : undefined;
  }

  /** Those that an entry means by name. */
  named(entry: string): IndexedAgent[] {
    const name = this.withoutPlace(entry);
    return name === undefined ? [] : this.directory.exact(name);
  }

  /** All that one entry of `exclude` covers. */
  matches(entry: string): IndexedAgent[] {
    const pattern = this.withoutPlace(entry)?.toLowerCase();
    if (pattern === undefined) return [];
    const glob = isGlob(pattern) && new Bun.Glob(pattern);
    const texts = glob ? [...this.byText().keys()].filter((text) => glob.match(text)) : [];
    const found = [pattern, ...texts].flatMap((text) => this.byText().get(text) ?? []);
    // A qualified or hashed id, or an address, goes on meaning its agent after that has got another id.
    return [...new Set([...found, ...(/:|^agent-[0-9a-f]{6}$/.test(pattern) ? this.named(entry) : [])])];
  }

  pinnedBy(entry: string): IndexedAgent[] {
    const named = this.named(entry);
    const isPattern = named.length === 0 && isGlob(this.withoutPlace(entry) ?? '');
    return isPattern ? this.matches(entry).filter(({ mode }) => mode !== 'bundled') : named;
  }

  /** What one home's settings disable. Its exceptions do not reach the other home's patterns. */
  disabledBy({ exclude = [], include = [] }: Partial<Settings> = {}): Set<IndexedAgent> {
    const disabled = new Set(exclude.flatMap((entry) => this.disabledByEntry(entry)));
    for (const agent of include.flatMap((entry) => this.named(entry))) disabled.delete(agent);
    return disabled;
  }

  /** Until the user includes skills, only an entry that names a skill and no agent can disable one. */
  disabledByEntry(entry: string): IndexedAgent[] {
    const found = this.matches(entry);
    if (this.includesSkills) return found;
    const agents = found.filter(({ kind }) => kind === 'agent');
    return agents.length > 0 ? agents : found.filter((skill) => this.named(entry).includes(skill));
  }

  private byText(): Map<string, IndexedAgent[]> {
    if (this.table) return this.table;
    this.table = new Map();
    for (const agent of this.directory.agents) {
      for (const text of textsOf([agent.id, agent.declared_name, ...formerIds(agent)], agent.category)) {
        if (!this.table.get(text)?.push(agent)) this.table.set(text, [agent]);
      }
    }
    return this.table;
  }
}
