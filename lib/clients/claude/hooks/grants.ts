import { existsSync, readFileSync } from 'node:fs';
import type { RunFields } from '../../../catalog/definition.ts';
import type { Context } from '../../../platform/context.ts';
import { appendLines, readLines } from '../../../platform/json-lines.ts';
import { digest, statePath } from '../../../platform/paths.ts';
import type { HookInput } from './serve-hook.ts';

/** The tools of an agent that the fallback runs. */
export interface Grant extends Pick<RunFields, 'tools' | 'disallowedTools'> {
  agent: string;
}

/** The client's own plumbing, which acts on nothing. */
const ALWAYS = ['ToolSearch', 'SubagentHandback'];

// hooks/run.sh starts the guard only while this folder exists.
const pathOf = (context: Context, id: string): string => statePath(context, 'guards', digest(id));

export function recordGrant(context: Context, conversation: string, callId: string, grant: Grant): void {
  appendLines(pathOf(context, conversation), [{ callId }]);
  appendLines(pathOf(context, callId), [grant]);
}

export function hasGrants(context: Context, id: string): boolean {
  return existsSync(pathOf(context, id));
}

/** A grant that is there and cannot be read allows nothing. */
export function grantOf(context: Context, callId: string): Grant | undefined {
  return hasGrants(context, callId)
    ? (readLines<Grant>(pathOf(context, callId)).at(-1) ?? { agent: 'this agent', tools: [] })
    : undefined;
}

/** The Agent call that started a subagent. Only a file internal to the client links the two. */
export function callOf({ transcript_path: transcript, agent_id: id }: HookInput): string | undefined {
  if (typeof transcript !== 'string' || typeof id !== 'string' || !/^[\w-]+$/.test(id)) return undefined;
  try {
    const { toolUseId } = JSON.parse(
      readFileSync(`${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${id}.meta.json`, 'utf8'),
    );
    return typeof toolUseId === 'string' ? toolUseId : undefined;
  } catch {
    return undefined;
  }
}

function covers(entry: string, tool: string): boolean {
  const name = entry === 'Task' ? 'Agent' : entry.replace(/__\*$/, '');
  return name === tool || (name.startsWith('mcp') && tool.startsWith(`${name}__`));
}

/** An entry with a pattern, such as `Bash(git *)`, errs on the safe side: it grants nothing, and denies its whole tool. */
export function permits({ tools, disallowedTools = [] }: Grant, tool: string): boolean {
  if (disallowedTools.some((entry) => covers(entry.replace(/\(.*/, ''), tool))) return false;
  return !tools || ALWAYS.includes(tool) || tools.some((entry) => covers(entry, tool));
}

/** Why the guard cannot make the general agent work as this grant says, if it cannot. */
export function whyUnguardable(grant: Grant): string | undefined {
  // hooks.json does not start the guard for reads, since every conversation would pay for that on each read.
  if (!permits(grant, 'Read')) return 'it could not be kept from reading files';
  // The general agent has no Grep or Glob, and searches through Bash.
  const searches = grant.tools?.some((tool) => ['Grep', 'Glob'].includes(tool));
  return searches && !permits(grant, 'Bash') ? 'it would have no Grep or Glob to search with' : undefined;
}
