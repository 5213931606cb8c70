import { existsSync, readdirSync, rmSync } from 'node:fs';
import type { Place } from '../../platform/context.ts';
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
export function recordUsage(place: Place, events: Omit<UsageEvent, 'at'>[]): void {
  try {
    const at = place.now().getTime();
    appendLines(
      usagePath(place),
      events.map((event) => ({ at, ...event })),
    );
  } catch {}
}

export function usagePath(place: Place): string {
  return statePath(place, 'usage.jsonl');
}

export function readUsage(place: Place): UsageEvent[] {
  return readLines<UsageEvent>(usagePath(place));
}

/** The prompt hook notes its suggestions in the conversation's own file. This moves them to the log, and removes it. */
export function settleSuggestions(place: Place, path: string): void {
  const events = readLines<UsageEvent>(path);
  rmSync(path, { force: true });
  appendLines(usagePath(place), events);
}

function openSuggestions(place: Place): UsageEvent[] {
  const folder = statePath(place, 'conversations');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.suggested')) : [];
  return names.flatMap((name) => readLines<UsageEvent>(`${folder}/${name}`));
}

/** By uid. An agent is used when it runs, or when `get` prints it. */
export function countUsage(place: Place): Map<string, Usage> {
  const counts = new Map<string, Usage>();
  for (const { event, agent } of [...readUsage(place), ...openSuggestions(place)]) {
    if (!agent || event === 'ended') continue;
    const usage = counts.get(agent) ?? { suggested: 0, used: 0 };
    usage[event === 'suggested' ? 'suggested' : 'used']++;
    counts.set(agent, usage);
  }
  return counts;
}
