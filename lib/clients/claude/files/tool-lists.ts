import type { RunFields } from '../../../catalog/definition.ts';
import { fieldKey, type HeaderFields } from '../../../catalog/header.ts';
import { plainLine } from '../../../platform/text.ts';

export type ToolLists = Pick<RunFields, 'tools' | 'disallowedTools'>;

/** Claude Code's own tools, with earlier names that public agents still list. */
export const CLIENT_TOOLS = `Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillBash KillShell ListAgents ListMcpResourcesTool LS LSP Monitor
  MultiEdit NotebookEdit NotebookRead PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings
  ScheduleWakeup SendMessage Skill SlashCommand Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate
  TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebFetch WebSearch Workflow Write`.split(/\s+/);

/** The client splits at commas and spaces, except from a `(` to the next `)`. */
const CLIENT_ENTRY = /(?:[^, (]+|\([^)]*\)?)+/g;
/** A name keeps its brackets even when they nest or never close: bare, `Bash(git log` would be all of Bash. */
const WRITTEN_ENTRY = /[^\s,;()[\]"'“”，、]+(?:\((?:[^()]+|\([^()]*\))*\)?)?/g;

const textItems = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** A YAML list or one line, as Claude Code splits it. */
export function clientList(value: unknown): string[] {
  return textItems(value).flatMap((item) => (item.match(CLIENT_ENTRY) ?? []).flatMap((entry) => entry.trim() || []));
}

/** The tool lists as Claude Code reads them. A `*` anywhere in a list cancels that list. */
export function clientToolLists(fields: Record<string, unknown>): ToolLists {
  const lists: ToolLists = {};
  for (const name of ['tools', 'disallowedTools'] as const) {
    const entries = clientList(fields[name]);
    if (fields[name] !== undefined && !entries.includes('*')) lists[name] = entries;
  }
  return lists;
}

/** The tool lists as the author meant them, however they are spelt. One that cannot be read grants nothing. */
export function writtenToolLists(fields: HeaderFields): { lists: ToolLists; warnings: string[] } {
  const lists: ToolLists = {};
  const warnings: string[] = [];
  for (const name of ['tools', 'disallowedTools'] as const) {
    const value = fields.get(fieldKey(name));
    // Claude Code too reads a `tools:` with nothing after it as no tools.
    if (value === null && name === 'tools') lists.tools = [];
    if (value === undefined || value === null) continue;
    if (typeof value === 'string' || Array.isArray(value)) {
      lists[name] = textItems(value).flatMap(
        (item) => plainLine(item).replaceAll(' (', '(').match(WRITTEN_ENTRY) ?? [],
      );
    } else {
      lists.tools = [];
      warnings.push(`its ${name} field is not a list of tool names, so it runs with no tools`);
    }
  }
  if (lists.tools?.includes('*')) delete lists.tools;
  return { lists, warnings };
}

/** `Bash(git log)` gives `Bash`. Undefined for an entry that is not well formed. */
export function toolOf(entry: string): string | undefined {
  return /^([\w*-]+)(?:\(.*\))?$/s.exec(entry)?.[1];
}

/** Whether two readings give and deny the same tools. Names that mean nothing to the client make no difference. */
export function haveSameEffect(one: ToolLists, other: ToolLists): boolean {
  const effect = (entries: string[] | undefined): string | undefined => {
    const tools = entries?.map(toolOf).filter((tool = '') => CLIENT_TOOLS.includes(tool) || /^mcp__|^\*$/.test(tool));
    return tools && [...new Set(tools)].sort().join();
  };
  return (
    effect(one.tools) === effect(other.tools) &&
    effect(one.disallowedTools ?? []) === effect(other.disallowedTools ?? [])
  );
}
