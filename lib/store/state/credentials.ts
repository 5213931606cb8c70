// A git source's URL may hold a token. The manifest can be committed, so the whole URL stays in this machine's state.
import type { Context } from '../../platform/context.ts';
import { writeAtomic } from '../../platform/files.ts';
import { redact } from '../../platform/git.ts';
import { readObject } from '../../platform/json.ts';
import { statePath } from '../../platform/paths.ts';

const fileOf = (context: Context): string => statePath(context, 'source-urls.json');

/** Returns the URL as the manifest may have it. */
export function withoutCredentials(url: string, context: Context): string {
  const bare = redact(url);
  if (bare === url) return url;
  writeAtomic(fileOf(context), JSON.stringify({ ...readObject(fileOf(context)), [bare]: url }), { permissions: 0o600 });
  return bare;
}

export function withCredentials(url: string, context: Context): string {
  return String(readObject(fileOf(context))[url] ?? url);
}
