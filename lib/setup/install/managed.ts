import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Say } from '../../clients/client-setup.ts';
import { filesBelow, isOurRecord, RECEIPT } from '../../clients/installs.ts';
import type { Context } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { runtimeIn } from '../../platform/find-bun.js';
import { someOf } from '../../platform/text.ts';
import { installDependencies } from './dependencies.ts';
import { placedLine, replaceWithCopy, versionIn } from './place-skill.ts';
import { stageCode } from './stage.ts';

/** The folder is replaced whole, and an administrator has no home to keep other files in. */
function refuseOthersFiles(folder: string): void {
  if (!fs.existsSync(folder)) return;
  const receipt = join(folder, RECEIPT);
  const ours = fs.existsSync(receipt) ? JSON.parse(fs.readFileSync(receipt, 'utf8')).files : undefined;
  const isOurs = (file: string): boolean =>
    file in ours || isOurRecord(file) || join(folder, file) === runtimeIn(folder);
  const others = ours ? filesBelow(folder).filter((file) => !isOurs(file)) : fs.readdirSync(folder);
  if (others.length > 0)
    throw new RegistryError(
      `${folder} holds files that are not ours: ${someOf(others)}. Move them, or give a new folder.`,
    );
}

/** Every user runs this code, so all may read it and only its owner change it, whatever the source allowed. */
function openToAll(path: string): void {
  const stats = fs.statSync(path);
  fs.chmodSync(path, stats.mode & 0o100 ? 0o755 : 0o644);
  if (stats.isDirectory()) for (const name of fs.readdirSync(path)) openToAll(join(path, name));
}

/** Makes a copy that needs nothing from its users: it has its packages and its own Bun. No home or setting is written. */
export async function installManaged(folder: string, context: Context, dryRun: boolean, say: Say): Promise<number> {
  refuseOthersFiles(folder);
  const before = versionIn(folder);
  if (dryRun) {
    say(`${placedLine(folder, before, true)}, with a Bun of its own, and print the managed settings that load it.`);
    return 0;
  }
  process.umask(0o022);
  let lines: string[] = [];
  await replaceWithCopy(folder, async (staged) => {
    stageCode(context.packageRoot, staged, false);
    installDependencies(context.packageRoot, staged, context.env, say);
    fs.mkdirSync(dirname(runtimeIn(staged)));
    fs.copyFileSync(process.execPath, runtimeIn(staged));
    const { hostSetup }: typeof import('../../clients/setups.ts') = await import(join(staged, 'lib/clients/setups.ts'));
    hostSetup().prepareManaged(staged);
    lines = hostSetup().managedLines(folder);
    openToAll(staged);
  });
  for (const line of [placedLine(folder, before, false), ...lines]) say(line);
  return 0;
}
