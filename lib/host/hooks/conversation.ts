import fs from 'node:fs';
import { join } from 'node:path';
import type { IndexedAgent } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { conversationPath, statePath } from '../../platform/paths.ts';
import { settleSuggestions, usagePath } from '../../store/state/usage.ts';
import { type HideNote, hideNotePath } from '../mod/protocol.ts';

/** How a conversation began. */
export interface Start {
  at: number;
  /** The mod was there. */
  mod: boolean;
  /** The hook ran and the index was up to date, so agents may be hidden. */
  ready: boolean;
}

/** As long as Claude Code keeps a conversation to resume, by default. */
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const USAGE_BYTES = 2 * 1024 * 1024;

export function recordStart(context: Context, conversation: string, start: Start): void {
  appendLines(conversationPath(context, conversation, 'start'), [start]);
}

/** Tells the mod which agents to leave out of the listing. */
export function noteHidden(context: Context, conversation: string, agents: IndexedAgent[]): void {
  const entries = agents.flatMap(({ pinned, internal: { listed } }) =>
    listed ? { pinned, entry: `${listed.source} ${listed.name}` } : [],
  );
  const kept = new Set(entries.filter(({ pinned }) => pinned).map(({ entry }) => entry));
  const hide = entries.map(({ entry }) => entry).filter((entry) => !kept.has(entry));
  const note: HideNote = { start: context.env.AGENT_REGISTRY_START ?? '', hide };
  fs.writeFileSync(hideNotePath(context.config, conversation), JSON.stringify(note));
}

export function startOf(context: Context, conversation: string): Start | undefined {
  return readLines<Start>(conversationPath(context, conversation, 'start')).at(-1);
}

/** The suggestions are no longer in the context, so they may be made again. */
export function forgetSuggestions(context: Context, conversation: string): void {
  settleSuggestions(context, conversationPath(context, conversation, 'suggested'));
}

function filesIn(folder: string): { path: string; modified: number }[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.map((name) => ({ path: join(folder, name), modified: statOrMissing(join(folder, name))?.mtimeMs ?? 0 }));
}

/** How the latest conversation began, if there has been one. */
export function lastStart(context: Context): Start | undefined {
  const starts = filesIn(statePath(context, 'conversations')).filter(({ path }) => path.endsWith('.start'));
  const [latest] = starts.sort((a, b) => b.modified - a.modified);
  return latest && readLines<Start>(latest.path).at(-1);
}

/** Keeps the state small: old conversations go, and so does the older half of a long usage log. */
export function tidyState(context: Context): void {
  for (const folder of [statePath(context, 'conversations'), statePath(context, 'guards')]) {
    const files = filesIn(folder);
    const old = files.filter(({ modified }) => context.now().getTime() - modified > KEEP_MS);
    for (const { path } of old) {
      if (path.endsWith('.suggested')) settleSuggestions(context, path);
      else fs.rmSync(path, { force: true });
    }
    if (old.length > 0 && old.length === files.length) fs.rmdirSync(folder);
  }
  if ((statOrMissing(usagePath(context))?.size ?? 0) > USAGE_BYTES) {
    fs.writeFileSync(usagePath(context), fs.readFileSync(usagePath(context)).subarray(-USAGE_BYTES / 2));
  }
}
