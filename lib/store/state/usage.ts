import { existsSync, readdirSync, rmSync } from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { statePath } from '../../platform/paths.ts';

/** One local count. It holds no prompt text. `agent` is a uid, and `run` pairs a start with its end. */
export interface UsageEvent {
  at: number;
  event: 'suggested' | 'started' | 'ended' | 'read';
  agent?: string;
  run?: string;
}

export interface Usage {
  suggested: number;
  used: number;
}

/** A count is never worth failing for. */
export function recordUsage(context: Context, events: Omit<UsageEvent, 'at'>[]): void {
  try {
    const at = context.now().getTime();
    appendLines(
      usagePath(context),
      events.map((event) => ({ at, ...event })),
    );
  } catch {}
}

export function usagePath(context: Context): string {
  return statePath(context, 'usage.jsonl');
}

export function readUsage(context: Context): UsageEvent[] {
  return readLines<UsageEvent>(usagePath(context));
}

/** The prompt hook notes its suggestions in the conversation's own file. This moves them to the log, and removes it. */
export function settleSuggestions(context: Context, path: string): void {
  const events = readLines<UsageEvent>(path);
  rmSync(path, { force: true });
  appendLines(usagePath(context), events);
}

function openSuggestions(context: Context): UsageEvent[] {
  const folder = statePath(context, 'conversations');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.suggested')) : [];
  return names.flatMap((name) => readLines<UsageEvent>(`${folder}/${name}`));
}

/** By uid. An agent is used when it runs, or when `get` prints it. */
export function countUsage(context: Context): Map<string, Usage> {
  const counts = new Map<string, Usage>();
  for (const { event, agent } of [...readUsage(context), ...openSuggestions(context)]) {
    if (!agent || event === 'ended') continue;
    const usage = counts.get(agent) ?? { suggested: 0, used: 0 };
    usage[event === 'suggested' ? 'suggested' : 'used']++;
    counts.set(agent, usage);
  }
  return counts;
}
