// Release 0.2 kept a second manifest for each project in the user's home, which repeated all that the project's held.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, readObject } from '../../platform/json.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { type ManifestFile, readManifest } from '../home/manifest-file.ts';

export const SECOND_MANIFEST = 'manifest.json';

/**
 * That manifest, parted into what only this machine has and the backups of what the team shares. The files of the
 * latter are left without an entry, so the next sync moves them to the archive, where backups lie.
 */
export function earlierLocalHome(
  folder: string,
  backupPath: string,
): (ManifestFile & { backups: ManifestEntry[] }) | undefined {
  const path = join(folder, SECOND_MANIFEST);
  if (!existsSync(path)) return undefined;
  const file = readManifest(path, (name) => join(folder, name), backupPath);
  const lines = [readObject(file.damaged ? backupPath : path).entries].flat().map(asObject);
  const idOf = ({ path: stored, archived }: { path?: unknown; archived?: unknown }): string =>
    `${stored} ${asObject(archived).at}`;
  const shared = new Set(lines.filter((line) => line.shared && (line.archived || line.mode !== 'copy')).map(idOf));
  const { true: teams = [], false: own = [] } = Object.groupBy(
    file.manifest.entries,
    (entry) => `${shared.has(idOf(entry))}`,
  );
  const backups = teams.filter(({ archived }) => !archived);
  return { ...file, manifest: { ...file.manifest, entries: own }, salvaged: true, backups };
}
