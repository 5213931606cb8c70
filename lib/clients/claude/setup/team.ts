import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfFile } from '../../../platform/files.ts';
import { VERSION } from '../../../platform/package.ts';
import { filesBelow, HOOKS, MANIFEST, RECEIPT, teamSetupDir } from '../../installs.ts';

const ARCHIVE = /^agent-registry-.*\.tgz$/;
/** As in npm's tarballs, so that `npx` can run the archive where there is no shell. */
const PREFIX = 'package/';
/** What this release or an earlier one puts in the set-up folder, beside the archive. */
const OURS = ['.claude-plugin', '.gitattributes', '.gitignore', 'hooks', 'install.sh', 'find-bun.sh', 'notice.sh'];

/** Whether an archive has just the skill's files. Packing them again would change its dates, and so show in git. */
async function holdsSkill(archive: string, skill: string): Promise<boolean> {
  try {
    const files = await new Bun.Archive(fs.readFileSync(archive)).files(PREFIX + RECEIPT);
    return (await files.get(PREFIX + RECEIPT)?.text()) === fs.readFileSync(join(skill, RECEIPT), 'utf8');
  } catch {
    return false;
  }
}

function pack(skill: string): Promise<Uint8Array> {
  const files = filesBelow(skill).map((file) => [PREFIX + file, fs.readFileSync(join(skill, file))]);
  return new Bun.Archive(Object.fromEntries(files), { compress: 'gzip' }).bytes();
}

/** Makes the small folder that a team commits: a fresh skill as one archive, and a mod that tells teammates of it. */
export async function writeTeamSetup(skill: string): Promise<void> {
  const setup = teamSetupDir(skill);
  const archive = `agent-registry-${VERSION}.tgz`;
  const packed = (await holdsSkill(join(setup, archive), skill)) ? readIfFile(join(setup, archive)) : undefined;
  const template = (name: string): Buffer => fs.readFileSync(join(skill, 'lib/clients/claude/setup/team', name));
  const description = "Tells a teammate how to install this project's Agent Registry";
  const files = {
    [archive]: packed ?? (await pack(skill)),
    [MANIFEST]: `${JSON.stringify({ name: 'agent-registry-setup', version: VERSION, description }, null, 2)}\n`,
    [HOOKS]: '{ "modules": ["./notice.ts"] }\n',
    'hooks/notice.ts': template('notice.ts'),
    'install.sh': template('install.sh'),
    '.gitattributes': '# The script needs its line ends as they are.\n* -text\n',
    '.gitignore': '# Many projects ignore archives.\n!*.tgz\n.claude-plugin/types/\n',
  };
  // Removing first means that nothing is written through a link that came with the project.
  removeTeamSetup(skill);
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(setup, file)), { recursive: true });
    fs.writeFileSync(join(setup, file), content);
  }
}

/** Removes our files from the set-up folder, and the folder unless it holds others. */
export function removeTeamSetup(skill: string): void {
  const setup = teamSetupDir(skill);
  const stats = fs.lstatSync(setup, { throwIfNoEntry: false });
  if (!stats) return;
  for (const name of stats.isDirectory() ? fs.readdirSync(setup) : []) {
    if (OURS.includes(name) || ARCHIVE.test(name)) fs.rmSync(join(setup, name), { recursive: true });
  }
  if (!stats.isDirectory() || fs.readdirSync(setup).length === 0) fs.rmSync(setup, { recursive: true });
}
