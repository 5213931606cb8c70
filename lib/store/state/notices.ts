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

/** A lasting state of things, which the user is told of only once. */
export interface News {
  id: string;
  text: string;
}

/** The texts that have not been shown in this way yet. Commands count apart, as their output may go only to Claude. */
export function takeNews(context: Context, news: News[], shownIn: 'conversation' | 'command'): string[] {
  if (news.length === 0) return [];
  const path = statePath(context, `told-in-${shownIn}.jsonl`);
  const told = new Set(readLines<Pick<News, 'id'>>(path).map(({ id }) => id));
  const untold = news.filter(({ id }) => !told.has(id));
  try {
    appendLines(
      path,
      untold.map(({ id }) => ({ id })),
    );
  } catch {
    // The home is read-only here. Told now, it would be told on every run.
    return [];
  }
  return untold.map(({ text }) => text);
}
