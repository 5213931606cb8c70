// Files of releases 0.1 and 0.2 that nothing reads any more.
import { rmSync } from 'node:fs';
import { removeEmptyFolders, removeFile } from '../../platform/files.ts';
import { cachePath } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { isPlugins } from '../home/manifest.ts';
import { SECOND_MANIFEST } from './local-home.ts';

/** They kept snapshots of plugins' agents. These go before their entries do, or they would pass for imports. */
export function removePluginSnapshots(home: Home): void {
  for (const entry of home.manifest.entries.filter((each) => isPlugins(each) && !each.archived)) {
    removeFile(home.fileOf(entry));
    removeEmptyFolders(home.local('agents'), entry.path);
  }
}

/** Runs once the home has been saved in today's form. */
export function removeLeftovers(home: Home): void {
  const paths = home.team
    ? [home.local(SECOND_MANIFEST)]
    : ['files.log', 'views'].map((name) => cachePath(home.context, name));
  for (const path of paths) rmSync(path, { recursive: true, force: true });
}
