import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Say } from '../../clients/client-setup.ts';
import { type Install, makeExecutable } from '../../clients/installs.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { VERSION } from '../../platform/package.ts';
import { count } from '../../platform/text.ts';
import { installDependencies } from './dependencies.ts';
import { stageCode } from './stage.ts';

/** Names the folder where a new copy is made. The copy is one level further down, so that no client loads it half made. */
const WORK_PREFIX = '.agent-registry-install-';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function clearAbandonedWork(skills: string): void {
  for (const name of fs.readdirSync(skills).filter((item) => item.startsWith(WORK_PREFIX))) {
    if (!isRunning(Number(name.slice(WORK_PREFIX.length))))
      fs.rmSync(join(skills, name), { recursive: true, force: true });
  }
}

/** Two renames, so that a hook meets the old code, the new or for an instant none, but never a mix. */
function replaceFolder(staged: string, target: string): void {
  const exists = fs.lstatSync(target, { throwIfNoEntry: false }) !== undefined;
  if (exists) fs.renameSync(target, `${staged}.old`);
  try {
    fs.renameSync(staged, target);
  } catch (error) {
    if (exists) fs.renameSync(`${staged}.old`, target);
    throw error;
  }
}

/** Has `fill` make a folder beside the target, and puts that in its place only when all has gone well. */
export async function replaceWithCopy(target: string, fill: (staged: string) => Promise<void>): Promise<void> {
  const work = join(dirname(target), `${WORK_PREFIX}${process.pid}`);
  const staged = join(work, 'skill');
  fs.mkdirSync(staged, { recursive: true });
  try {
    clearAbandonedWork(dirname(target));
    await fill(staged);
    replaceFolder(staged, target);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

/** Saves the user's files from the skill that is to be replaced, and their agents from the folder that is being installed. */
async function rescue(
  code: string,
  context: Context,
  scope: Install['scope'],
  replaced: Install | undefined,
  say: Say,
): Promise<void> {
  const source: Install = { scope, path: context.packageRoot };
  const sourceHasAgents = fs.readdirSync(join(source.path, 'agents')).some((name) => name !== 'starter');
  if (!(replaced && fs.existsSync(replaced.path)) && !sourceHasAgents) return;
  // The source may have no dependencies of its own, so this runs the copy that has.
  const { adoptAgents, rescueSkill }: typeof import('./adopt.ts') = await import(
    join(code, 'lib/setup/install/adopt.ts')
  );
  const { transact }: typeof import('../../store/transact.ts') = await import(join(code, 'lib/store/transact.ts'));
  const { value } = transact(context, { mayWriteProject: scope === 'project' }, (transaction) => {
    const rescued = replaced ? rescueSkill(transaction, replaced) : { agents: [] };
    return { ...rescued, agents: [...rescued.agents, ...adoptAgents(transaction, source).names] };
  });
  if (value.agents.length > 0)
    say(`Took ${count(value.agents.length, 'agent')} from the skill's agents/ folder into the registry.`);
  if (value.kept_in) say(`The old skill's other files are kept in ${value.kept_in}`);
}

/** Installs the running package at the target, or completes it if it is there already. */
export async function placeSkill(context: Context, target: Install, say: Say): Promise<void> {
  if (realOrSelf(target.path) === realOrSelf(context.packageRoot)) {
    installDependencies(context.packageRoot, context.packageRoot, context.env, say);
    makeExecutable(context.packageRoot);
    // A skill manager's next update would delete them with the folder.
    await rescue(context.packageRoot, context, target.scope, undefined, say);
    return;
  }
  await replaceWithCopy(target.path, async (staged) => {
    stageCode(context.packageRoot, staged, target.scope === 'project');
    installDependencies(context.packageRoot, staged, context.env, say);
    await rescue(staged, context, target.scope, target, say);
  });
}

/** The release of ours that a folder holds, if any. */
export function versionIn(folder: string): string | undefined {
  try {
    const { name, version } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
    return name === 'agent-registry' && /^\d+\.\d+\.\d+\S*$/.test(version) ? version : undefined;
  } catch {
    return undefined;
  }
}

/** What installing does to a folder that held the version `before`. */
export function placedLine(path: string, before: string | undefined, dryRun: boolean): string {
  const order = before ? Bun.semver.order(VERSION, before) : 0;
  if (order === 0) return `${dryRun ? 'Would install' : 'Installed'} the skill in ${path} (version ${VERSION})`;
  const [will, did] = order > 0 ? ['upgrade', 'Upgraded'] : ['downgrade', 'Downgraded'];
  return `${dryRun ? `Would ${will}` : did} the skill in ${path} from ${before} to ${VERSION}`;
}
