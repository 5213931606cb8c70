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

/** Where the mod leaves its events, one a file. */
export function runsPath(context: Context): string {
  return statePath(context, 'runs');
}

function runFiles(context: Context): string[] {
  const folder = runsPath(context);
  return existsSync(folder)
    ? readdirSync(folder)
        .sort()
        .map((name) => `${folder}/${name}`)
    : [];
}

/** Oldest first. */
export function readUsage(context: Context): UsageEvent[] {
  return [usagePath(context), ...runFiles(context)].flatMap((path) => readLines<UsageEvent>(path));
}

/** Moves the mod's events to the log. */
export function settleRuns(context: Context): void {
  for (const path of runFiles(context)) settleEvents(context, path);
}

/** Moves the events of a file to the log, and removes it. The prompt hook keeps one such file for each conversation. */
export function settleEvents(context: Context, path: string): void {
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
