import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfFile } from '../../../platform/files.ts';
import { VERSION } from '../../../platform/package.ts';
import { RECEIPT, teamSetupDir } from '../../../setup/install/locations.ts';
import { filesBelow } from '../../../setup/install/stage.ts';

const ARCHIVE = /^agent-registry-.*\.tgz$/;

/** Each file of the set-up folder but the archive, with its source below `lib/clients/claude`. */
const COPIED = {
  '.claude-plugin/plugin.json': 'clients/claude/setup/team/plugin.json',
  '.gitattributes': 'clients/claude/setup/team/gitattributes',
  'find-bun.sh': 'setup/find-bun.sh',
  'install.sh': 'clients/claude/setup/team/install.sh',
  'notice.sh': 'clients/claude/setup/team/notice.sh',
};

/** Whether an archive has just the skill's files. Packing them again would change its dates, and so show in git. */
async function holdsSkill(archive: string, skill: string): Promise<boolean> {
  try {
    const files = await new Bun.Archive(fs.readFileSync(archive)).files(RECEIPT);
    return (await files.get(RECEIPT)?.text()) === fs.readFileSync(join(skill, RECEIPT), 'utf8');
  } catch {
    return false;
  }
}

/** Makes the small folder that a team commits: the skill as one archive, and a hook that tells teammates of it. */
export async function writeTeamSetup(skill: string): Promise<void> {
  const setup = teamSetupDir(skill);
  const archive = `agent-registry-${VERSION}.tgz`;
  const packed = (await holdsSkill(join(setup, archive), skill)) ? readIfFile(join(setup, archive)) : undefined;
  const contents = () =>
    Object.fromEntries(filesBelow(skill).map((file) => [file, fs.readFileSync(join(skill, file))]));
  const bytes = packed ?? (await new Bun.Archive(contents(), { compress: 'gzip' }).bytes());

  // Removing first means that nothing is written through a link that came with the project.
  removeTeamSetup(skill);
  for (const [file, source] of Object.entries(COPIED)) {
    fs.mkdirSync(dirname(join(setup, file)), { recursive: true });
    fs.writeFileSync(join(setup, file), fs.readFileSync(join(skill, 'lib', source)));
  }
  fs.writeFileSync(join(setup, archive), bytes);
  // Many projects ignore *.tgz.
  fs.writeFileSync(join(setup, '.gitignore'), '!*.tgz\n');
}

/** Removes our files from the set-up folder, and the folder unless it holds others. */
export function removeTeamSetup(skill: string): void {
  const setup = teamSetupDir(skill);
  const stats = fs.lstatSync(setup, { throwIfNoEntry: false });
  if (!stats) return;
  const ours = ['.gitignore', ...Object.keys(COPIED).map((file) => file.split('/')[0])];
  for (const name of stats.isDirectory() ? fs.readdirSync(setup) : []) {
    if (ours.includes(name) || ARCHIVE.test(name)) fs.rmSync(join(setup, name), { recursive: true });
  }
  if (!stats.isDirectory() || fs.readdirSync(setup).length === 0) fs.rmSync(setup, { recursive: true });
}
