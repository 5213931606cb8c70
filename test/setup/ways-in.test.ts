// These tests install packages with npm, so they need the registry that it is set up for.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { addSpecialists } from '../support/fleet.ts';
import { ROOT, useWorlds } from '../support/world.ts';
import { bareCopy, expectMainJob, expectOneRemedy, GIT, sh, withNpm } from './shell.ts';

const world = useWorlds();
const SKILL = '~/.claude/skills/agent-registry';

/** Node runs the core, and a strict consumer of both entries type-checks with no types of Bun's or Node's. */
async function expectLibrary(w) {
  const core = `import { createRanker } from 'agent-registry/core';
    const tuner = { name: 'tuner', description: 'Tunes pianos' };
    const [best] = createRanker([{ name: 'baker', description: 'Bakes bread' }, tuner]).search('tune my piano');
    console.log(best?.document.name);`;
  expect(await w.spawn([Bun.which('node'), w.write('../app/core.mjs', core)])).toMatchObject({
    out: 'tuner\n',
    err: '',
  });
  w.write(
    '../app/consumer.mts',
    `${core}
    import { openRegistry } from 'agent-registry';
    const [found] = await (await openRegistry()).search('helm');
    // @ts-expect-error It is a number, and no \`any\`.
    found.score satisfies string;
    // @ts-expect-error
    best.score satisfies string;`,
  );
  const compilerOptions = { module: 'nodenext', strict: true, skipLibCheck: false, types: [], noEmit: true };
  const project = w.write('../app/tsconfig.json', { compilerOptions, files: ['consumer.mts'] });
  const checked = await w.spawn([Bun.which('node'), join(ROOT, 'node_modules/.bin/tsc'), '--project', project]);
  expect(checked).toMatchObject({ out: '', status: 0 });
}

test.each([
  ['npm pack', 'npm install --prefix ../app "../$(cd .. && npm pack --silent ./source)"'],
  [
    'a git+file URL',
    `cd ../source; git init -q; git add -A; ${GIT} commit -qm t; npm install --prefix ../app "git+file://$PWD"`,
  ],
])('%s gives a library for Node and Bun, and an installer', async (_, script) => {
  const w = world();
  addSpecialists(w);
  bareCopy(w.at('../source'));
  await sh(w, script, withNpm(w));
  expect(w.exists('../source/node_modules/.bin/claude')).toBe(false);
  w.delete('../source');
  await expectLibrary(w);
  await sh(w, '../app/node_modules/.bin/agent-registry-install --yes', {
    PATH: `${dirname(process.execPath)}:${join(ROOT, 'node_modules/.bin')}:/usr/bin:/bin`,
  });
  expect(await sh(w, '../app/node_modules/.bin/agent-registry list -s')).toContain('terraform-engineer');
  w.write(
    '../app/use.ts',
    "import { openRegistry } from 'agent-registry'; console.log((await (await openRegistry()).search('helm'))[0].id);",
  );
  expect((await w.spawn([process.execPath, w.at('../app/use.ts')])).out).toBe('kubernetes-operator\n');
  w.delete('../app');
  await expectMainJob(w);
});

test('a fresh clone on a machine with no Bun gets a private one from npm, and says so', async () => {
  const w = world();
  addSpecialists(w);
  bareCopy(w.at('../source'));
  const out = await sh(w, '../source/install.sh --yes', withNpm(w));
  expect(out).toContain('private copy');
  expect(fs.readdirSync(w.home)).toEqual(['.claude']);
  w.delete('../source');
  await expectMainJob(w);
});

test('with no npm either, it says how to get Bun, and installs nothing', async () => {
  const w = world();
  bareCopy(w.at('../source'));
  for (const program of ['dirname', 'sort', 'head']) w.link(`../tools/${program}`, Bun.which(program));
  const outcome = await w.spawn([Bun.which('bash'), w.at('../source/install.sh')], { env: { PATH: w.at('../tools') } });
  expect(outcome).toMatchObject({ status: 1, err: expect.stringContaining('bun.sh') });
  expect(fs.readdirSync(w.home)).toEqual([]);
});

test('the bare folder in skills/ names one command, which completes it', async () => {
  const w = world();
  addSpecialists(w);
  const root = bareCopy(w.at(SKILL));
  for (const file of ['install.sh', 'bin/agent-registry']) fs.chmodSync(join(root, file), 0o644);
  const command = await expectOneRemedy(w);
  w.link('~/.bun/bin/bun', process.execPath);
  expect(await expectOneRemedy(w, { env: { PATH: `${w.at('~/.bun/bin')}:${w.env.PATH}` } })).toBe(command);
  const cli = await w.spawn(['sh', join(root, 'bin/agent-registry'), 'search', 'x']);
  expect(cli).toMatchObject({ status: 1, err: expect.stringContaining(command) });
  await sh(w, `${command} --yes`, withNpm(w));
  await expectMainJob(w);
});
