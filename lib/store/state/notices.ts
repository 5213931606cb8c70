import { rmSync } from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { statePath } from '../../platform/paths.ts';

/** Keeps notices for the start of the next conversation. */
export function queueNotices(context: Context, notices: string[]): void {
  appendLines(
    statePath(context, 'notices.jsonl'),
    notices.map((text) => ({ text })),
  );
}

export function takeNotices(context: Context): string[] {
  const path = statePath(context, 'notices.jsonl');
  const notices = readLines<{ text: string }>(path).map(({ text }) => text);
  if (notices.length > 0) rmSync(path, { force: true });
  return notices;
}
