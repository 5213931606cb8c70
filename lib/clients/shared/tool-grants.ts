import { clip, plainLine, someOf } from '../../platform/text.ts';
import { fitsWildcard } from '../../platform/wildcard.ts';

/**
 * All that a restricted agent can be given. Agent and Skill are missing on purpose: either can start a subagent with
 * tools of its own, which would be a way round the restriction.
 */
export const GRANTABLE = [
  'Read',
  'Grep',
  'Glob',
  'Edit',
  'Write',
  'NotebookEdit',
  'Bash',
  'WebFetch',
  'WebSearch',
  'TodoWrite',
] as const;

export type ClaudeTool = (typeof GRANTABLE)[number];
const READING_TOOLS: readonly ClaudeTool[] = ['Read', 'Grep', 'Glob'];
export const MUTATING_TOOLS: readonly ClaudeTool[] = ['Edit', 'Write', 'NotebookEdit', 'Bash'];

/** Claude Code's tools by another product's name for them, in lower case. */
export type ToolTable = ReadonlyMap<string, readonly ClaudeTool[]>;

/** Takes, for each Claude Code tool, the space-separated names that grant it. */
export function toolTable(grantedBy: Partial<Record<ClaudeTool, string>>): ToolTable {
  const table = new Map<string, ClaudeTool[]>();
  for (const tool of GRANTABLE) {
    for (const name of grantedBy[tool]?.toLowerCase().split(/\s+/) ?? []) {
      table.set(name, [...(table.get(name) ?? []), tool]);
    }
  }
  return table;
}

export const CLAUDE_TOOLS = toolTable(Object.fromEntries(GRANTABLE.map((tool) => [tool, tool])));

/** What an agent's file says about its tools, in the names of the table that goes with it. */
export interface ToolRules {
  /** The list as written. Undefined: every tool. */
  listed?: unknown;
  /** Names or wildcard patterns. */
  denied?: string[];
  /** Allowed only for some commands or paths, or only after asking. A subagent's tool list can say neither. */
  limited?: string[];
  readOnly?: boolean;
  /** A field that restricts tools and could not be read. */
  unreadable?: string;
  /** Fields that we do not know, and that may restrict tools. */
  unknown?: string[];
}

/** A list, or one line with commas, as entries. Spaces do not separate: `Web Search` is not `web` and `search`. */
export function toolNames(value: unknown): string[] | undefined {
  const items = typeof value === 'string' ? (value.match(/(?:[^,(]+|\([^)]*\)?)+/g) ?? []) : value;
  if (!Array.isArray(items) || !items.every((item) => typeof item === 'string')) return undefined;
  return items.map(plainLine).filter(Boolean);
}

/** A denial is read widely: it may use Claude Code's names, and `Bash(rm *)` takes all of Bash. */
function toolsNamedBy(patterns: string[], table: ToolTable): Set<ClaudeTool> {
  const known = [...table, ...CLAUDE_TOOLS];
  const named = [...new Set(patterns)].flatMap((written) => {
    const pattern = (written.split('(')[0] ?? '').trim().toLowerCase();
    const isWild = /[*?]/.test(pattern);
    return known.flatMap(([name, tools]) => ((isWild ? fitsWildcard(pattern, name) : pattern === name) ? tools : []));
  });
  return new Set(named);
}

function some(names: string[]): string {
  const clipped = names.map((name) => clip(name, 40));
  return someOf(clipped, 3);
}

/** Whether a warning of `grantTools` is one that the file's author can mend. */
export function isUnreadRestriction(warning: string): boolean {
  return /^it may only read|cannot be read, so/.test(warning);
}

/**
 * The Claude Code tools that grant no more than the rules do; undefined when nothing is restricted. Any restriction
 * gives a closed list, since a list of denials would let in MCP tools and whatever Claude Code adds next.
 */
export function grantTools(table: ToolTable, rules: ToolRules): { tools?: string[]; warnings: string[] } {
  const { denied = [], limited = [], unknown = [], readOnly = false } = rules;
  const listed = rules.listed === undefined ? ['*'] : toolNames(rules.listed);
  if (!listed || rules.unreadable) {
    const field = rules.unreadable ?? 'tools';
    return { tools: [], warnings: [`its ${field} field cannot be read, so it runs with no tools`] };
  }
  const hasAll = listed.includes('*');
  if (hasAll && !readOnly && denied.length + limited.length + unknown.length === 0) return { warnings: [] };

  const offered = new Set(hasAll ? GRANTABLE : listed.flatMap((name) => table.get(name.toLowerCase()) ?? []));
  const refused = toolsNamedBy(readOnly ? [...denied, ...MUTATING_TOOLS] : denied, table);
  const partial = toolsNamedBy(limited, table);
  const allowed = (unknown.length > 0 ? READING_TOOLS : GRANTABLE).filter(
    (tool) => offered.has(tool) && !refused.has(tool),
  );
  const withheld = allowed.filter((tool) => partial.has(tool));
  const unmatched = hasAll ? [] : [...new Set(listed)].filter((name) => !table.has(name.toLowerCase()));

  const warnings: string[] = [];
  if (unknown.length > 0)
    warnings.push(`it may only read: ${some(unknown)} looks like a restriction that is not known`);
  if (unmatched.length > 0) warnings.push(`it runs without ${some(unmatched)}: Claude Code has no safe equivalent`);
  if (withheld.length > 0) warnings.push(`it runs without ${some(withheld)}: its limits on them cannot be enforced`);
  return { tools: allowed.filter((tool) => !partial.has(tool)), warnings };
}
