import { Directory } from '../../catalog/directory.ts';
import { qualifiedIds } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import type { Settings } from '../settings/settings.ts';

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

/** Tells which agents and skills the entries of the settings `exclude` and `include` mean. */
export class Exclusion {
  readonly directory: Directory;
  private readonly includesSkills: boolean;
  private table?: Map<string, IndexedAgent[]>;

  constructor(agents: IndexedAgent[], { skills }: Pick<Settings, 'skills'>) {
    this.directory = new Directory(agents);
    this.includesSkills = skills;
  }

  /** All that one entry of `exclude` covers. */
  matches(entry: string): IndexedAgent[] {
    const pattern = entry.toLowerCase();
    const glob = isGlob(entry) && new Bun.Glob(pattern);
    const texts = glob ? [...this.byText().keys()].filter((text) => glob.match(text)) : [];
    const found = [pattern, ...texts].flatMap((text) => this.byText().get(text) ?? []);
    // A qualified id or an address goes on meaning its agent after that has got another id.
    return [...new Set([...found, ...(entry.includes(':') ? this.directory.exact(entry) : [])])];
  }

  /** What one home's settings disable. Its exceptions do not reach the other home's patterns. */
  disabledBy({ exclude = [], include = [] }: Partial<Settings> = {}): Set<IndexedAgent> {
    const disabled = new Set(exclude.flatMap((entry) => this.disabledByEntry(entry)));
    for (const agent of include.flatMap((name) => this.directory.exact(name))) disabled.delete(agent);
    return disabled;
  }

  /** Until the user includes skills, only an entry that names a skill and no agent can disable one. */
  private disabledByEntry(entry: string): IndexedAgent[] {
    const found = this.matches(entry);
    if (this.includesSkills) return found;
    const agents = found.filter(({ kind }) => kind === 'agent');
    return agents.length > 0 ? agents : found.filter((skill) => this.directory.exact(entry).includes(skill));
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
