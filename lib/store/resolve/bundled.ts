import { join } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import { walk } from '../../catalog/walk.ts';
import { host } from '../../clients/host.ts';
import type { Context } from '../../platform/context.ts';
import { isParsed, type ParsedFile, parseFile } from '../home/parse-file.ts';
import type { Transaction } from '../transaction.ts';

export const BUNDLED_SOURCE = 'package';

export function bundledDir(context: Context): string {
  return join(context.packageRoot, 'agents');
}

/**
 * The agents kept beside the code, less those that the store already holds. They are read in place, as an upgrade
 * replaces them. The starters count only while there is no other agent.
 */
export function bundledAgents(
  { context, fingerprint, files: cache }: Transaction,
  storedHashes: Set<string>,
): ParsedFile[] {
  if (!fingerprint.add(bundledDir(context))) return [];
  const { files } = walk(bundledDir(context), { match: MARKDOWN, format: host.id }, fingerprint);
  const read = (starters: boolean): ParsedFile[] =>
    files
      .filter((file) => file.key.startsWith('starter/') === starters)
      .map((file) => parseFile(file, false, cache))
      .filter(isParsed);
  const others = read(false).filter((parsed) => !storedHashes.has(parsed.hash));
  return storedHashes.size > 0 || others.length > 0 ? others : read(true);
}
