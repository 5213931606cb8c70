import { rmSync } from 'node:fs';
import type { Place } from '../../platform/context.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { statePath } from '../../platform/paths.ts';

/** Keeps notices for the start of the next conversation. */
export function queueNotices(place: Place, notices: string[]): void {
  appendLines(
    statePath(place, 'notices.jsonl'),
    notices.map((text) => ({ text })),
  );
}

export function takeNotices(place: Place): string[] {
  const path = statePath(place, 'notices.jsonl');
  const notices = readLines<{ text: string }>(path).map(({ text }) => text);
  if (notices.length > 0) rmSync(path, { force: true });
  return notices;
}
