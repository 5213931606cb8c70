// The small files that we keep for each conversation. The prompt hook uses this, so it does without node:fs.
import type { Context } from '../platform/context.ts';
import { mapFile } from '../platform/map-file.ts';
import { digest, statePath } from '../platform/paths.ts';
import { exists } from '../platform/without-fs.ts';

/** `listed`: what the client listed. `heard`: what was suggested or run. `json`: a client's own note. */
type Ending = 'listed' | 'heard' | 'json';

/** Any string may be a conversation's id, so it is never used as a path itself. */
export const conversationPath = (context: Context, id: string, ending: Ending): string =>
  statePath(context, 'conversations', `${digest(id)}.${ending}`);

/** Undefined if the file is missing or damaged. */
export function readState<T>(path: string): T | undefined {
  try {
    return exists(path) ? JSON.parse(new TextDecoder().decode(mapFile(path))) : undefined;
  } catch {
    return undefined;
  }
}

/** With a read-only home the conversation goes on without it. */
export async function writeState(path: string, value: unknown): Promise<void> {
  await Bun.write(path, JSON.stringify(value)).catch(() => undefined);
}

/** What a client's adapter must remember through a resume. */
export const readNote = <Note>(context: Context, id: string): Note | undefined =>
  readState(conversationPath(context, id, 'json'));

export const writeNote = (context: Context, id: string, note: object): Promise<void> =>
  writeState(conversationPath(context, id, 'json'), note);
