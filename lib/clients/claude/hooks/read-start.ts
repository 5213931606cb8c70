import type { Context } from '../../../platform/context.ts';
import { mapFile } from '../../../platform/map-file.ts';
import { conversationPath } from '../../../platform/paths.ts';
import { exists } from '../../../platform/without-fs.ts';
import type { Start } from '../mod/protocol.ts';

/** The last record in a conversation's start file. The prompt hook reads it, so this avoids `node:fs`. */
export function readStart(path: string): Start | undefined {
  try {
    return exists(path) ? JSON.parse(new TextDecoder().decode(mapFile(path)).replace(/^.*\n/s, '')) : undefined;
  } catch {
    return undefined;
  }
}

export function startOf(context: Context, conversation: unknown): Start | undefined {
  return typeof conversation === 'string' ? readStart(conversationPath(context, conversation, 'start')) : undefined;
}
