// Git can take a file out of a project's home at any time, so this machine keeps a backup of each one that it has seen.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { writeIfChanged } from '../../platform/files.ts';
import type { Home } from '../home/home.ts';
import { BACKUPS_FILE } from '../home/local-homes.ts';
import { emptyManifest, type ManifestEntry, serializeManifest } from '../home/manifest.ts';

/** Where a backup lies below `archive/`. */
export const backupOf = ({ hash, path }: ManifestEntry): string => posix.join(hash.slice(0, 12), path);

export function saveBackups(home: Home): void {
  const entries = home.manifest.entries.filter((entry) => entry.shared && home.contents.has(entry));
  if (entries.length === 0 && !existsSync(home.local(BACKUPS_FILE))) return;
  for (const entry of entries) {
    const [path, content] = [home.local('archive', backupOf(entry)), home.contents.get(entry)];
    if (content && !existsSync(path)) home.write(path, content);
  }
  writeIfChanged(home.local(BACKUPS_FILE), serializeManifest({ ...emptyManifest(), entries }));
}
