// The small files that we keep for each conversation.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import { statOrMissing } from '../../../platform/fingerprint.ts';
import { conversationPath, statePath } from '../../../platform/paths.ts';
import { settleEvents, settleRuns, usagePath } from '../../../store/state/usage.ts';
import { type Hiding, type Note, notePath, type Start } from '../mod/protocol.ts';
import { readStart } from './read-start.ts';

/** As long as Claude Code keeps a conversation to resume, by default. */
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
/** A mod takes its note within moments. */
const KEEP_NOTE_MS = 60 * 60 * 1000;
const USAGE_BYTES = 2 * 1024 * 1024;

function writeJson(path: string, value: object): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, JSON.stringify(value));
}

export function recordStart(context: Context, conversation: string, start: Start): void {
  writeJson(conversationPath(context, conversation, 'start'), start);
}

export function leaveNote(context: Context, conversation: string, note: Note): void {
  writeJson(notePath(context.config, conversation), note);
}

/** The suggestions are no longer in the context, so they may be made again. */
export function forgetSuggestions(context: Context, conversation: string): void {
  settleEvents(context, conversationPath(context, conversation, 'suggested'));
}

function filesIn(folder: string, ending = ''): { path: string; modified: number }[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(ending)) : [];
  return names.map((name) => ({ path: join(folder, name), modified: statOrMissing(join(folder, name))?.mtimeMs ?? 0 }));
}

/** How the latest conversation unlisted, if there has been one. */
export function lastHiding(context: Context): Hiding | undefined {
  const [latest] = filesIn(statePath(context, 'conversations'), '.start').sort((a, b) => b.modified - a.modified);
  const start = latest && readStart(latest.path);
  return start && (start.hiding ?? (start.mod ? 'listing' : 'none'));
}

/** Whether the mod can rewrite the listings here. Until a conversation has shown otherwise, it is taken to. */
export function canRewriteListings(context: Context): boolean {
  return (lastHiding(context) ?? 'listing') === 'listing';
}

/** Keeps the state small: old conversations go, and so does the older half of a long usage log. */
export function tidyState(context: Context): void {
  for (const folder of [statePath(context, 'conversations'), statePath(context, 'guards')]) {
    const files = filesIn(folder);
    const old = files.filter(
      ({ path, modified }) => context.now().getTime() - modified > (path.endsWith('.note') ? KEEP_NOTE_MS : KEEP_MS),
    );
    for (const { path } of old) {
      if (path.endsWith('.suggested')) settleEvents(context, path);
      else fs.rmSync(path, { force: true });
    }
    if (old.length > 0 && old.length === files.length) fs.rmdirSync(folder);
  }
  settleRuns(context);
  if ((statOrMissing(usagePath(context))?.size ?? 0) > USAGE_BYTES) {
    fs.writeFileSync(usagePath(context), fs.readFileSync(usagePath(context)).subarray(-USAGE_BYTES / 2));
  }
}
