import { rmSync } from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { digest, statePath } from '../../platform/paths.ts';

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

/** True the first time that it is asked about a subject, so that the user is told of a lasting state only once. */
export function isNews(context: Context, subject: string): boolean {
  const path = statePath(context, 'told.jsonl');
  const id = digest(subject);
  if (readLines<{ id: string }>(path).some((told) => told.id === id)) return false;
  appendLines(path, [{ id }]);
  return true;
}
