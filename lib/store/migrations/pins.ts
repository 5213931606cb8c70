// Releases 0.1 and 0.2 generated files for pinned agents alone, in a folder that projects committed.
import fs from 'node:fs';
import { join } from 'node:path';
import { EARLIER_PINS_FOLDER } from '../../catalog/folder.ts';
import { host } from '../../clients/host.ts';
import { readIfFile, removeEmptyFolders, removeFile } from '../../platform/files.ts';
import { contentHash } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { checkedInProject } from '../move/origin.ts';
import type { Transaction } from '../transaction.ts';

const SEAL = /^# Made by agent-registry pin; edit the agent itself instead\. Seal (\w+)\n/m;

function isUntouched(path: string): boolean {
  const text = readIfFile(path)?.toString().replaceAll('\r\n', '\n') ?? '';
  return SEAL.exec(text)?.[1] === contentHash(text.replace(SEAL, '')).slice(0, 16);
}

/** Removes those files. One that was edited stays, and goes on running in place of its agent. */
export function removeEarlierPins(home: Home, transaction: Transaction): void {
  const agents = host.agentsFolder(home.context, home.scope);
  const folder = join(agents, EARLIER_PINS_FOLDER);
  if (!fs.existsSync(folder)) return;
  for (const name of fs.readdirSync(checkedInProject(folder, home)).filter((each) => each.endsWith('.md'))) {
    const path = join(folder, name);
    transaction.fingerprint.updateAfter([agents], () => {
      if (isUntouched(path)) removeFile(path);
      else
        transaction.warnings.push(
          `${path} was edited by hand, so it stays. Move it up one folder to keep it, or delete it.`,
        );
      removeEmptyFolders(agents, `${EARLIER_PINS_FOLDER}/${name}`);
    });
  }
}
