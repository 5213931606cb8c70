// Usage: bun scripts/kill-test.ts FOLDER [ROUNDS]
// Kills a move of a copy of FOLDER, runs it again, does the same to the restore, and compares the trees.
import fs from 'node:fs';
import { join } from 'node:path';
import { ROOT, Sandbox, tree } from '../test/support/sandbox.ts';

const [folder, roundsText = '20'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: bun scripts/kill-test.ts FOLDER [ROUNDS]');
const rounds = Number(roundsText);
const MOVE = ['init', '--all', '--move', '--yes'];
const RESTORE = ['restore', '--all', '--yes'];

const countFiles = (path: string): number =>
  fs.existsSync(path) ? [...new Bun.Glob('**/*.md').scanSync({ cwd: path, dot: true })].length : 0;

/** Starts a command and kills it once `progress` is reached, which lands inside the work on a machine of any speed. */
async function killWhen(sandbox: Sandbox, args: string[], progress: () => boolean): Promise<boolean> {
  const child = Bun.spawn([process.execPath, join(ROOT, 'bin/cli.js'), ...args], {
    cwd: sandbox.project,
    env: sandbox.env,
    stdout: 'ignore',
    stderr: 'ignore',
  });
  while (child.exitCode === null && !progress()) await Bun.sleep(0);
  child.kill('SIGKILL');
  await child.exited;
  return child.signalCode === 'SIGKILL';
}

let [identical, kills] = [0, 0];
for (let round = 0; round < rounds; round++) {
  const sandbox = new Sandbox();
  const [agents, home] = [sandbox.at('~/.claude/agents'), sandbox.at('~/.claude/agent-registry/agents')];
  for (const [key, file] of Object.entries(tree(folder)))
    sandbox.write(join(agents, key), Buffer.from(file.slice(file.indexOf(' ') + 1), 'latin1'));
  const before = tree(agents);
  const total = countFiles(agents);
  const share = (round + 0.5) / rounds;

  // Copying is the first half of a move, and removing the second.
  kills += Number(
    await killWhen(sandbox, MOVE, () => countFiles(home) + total - countFiles(agents) >= share * 2 * total),
  );
  const survivors = new Set([...Object.values(tree(agents)), ...Object.values(tree(home))]);
  const isWhole = Object.values(before).every((file) => survivors.has(file));
  await sandbox.json(MOVE);
  kills += Number(await killWhen(sandbox, RESTORE, () => countFiles(agents) >= share * total));
  await sandbox.json(RESTORE);
  identical += Number(isWhole && Bun.deepEquals(tree(agents), before));
  sandbox.dispose();
}
console.log(`${identical} of ${rounds} rounds ended with an identical tree, after ${kills} SIGKILLs.`);
process.exitCode = identical === rounds && kills > 0 ? 0 : 1;
