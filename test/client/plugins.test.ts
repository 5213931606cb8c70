import { expect, test } from 'bun:test';
import { ask, claude } from '../support/client.ts';
import { addFiller } from '../support/fleet.ts';
import { callAgent } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { agentFile, ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const install = useInstall();

test('the client finds our plugin and marketplace valid', async () => {
  expect((await claude(world(), 'plugin', 'validate', ROOT)).out).toContain('Validation passed');
});

test('agents of plugins that the client installed leave the listing, and still run', async () => {
  const w = world();
  const plugins = {
    alpha: 'agents/reviewer.md',
    beta: 'agents/deep/reviewer.md',
    gamma: 'roles/reviewer.md',
    off: 'agents/reviewer.md',
  };
  w.write('../market/.claude-plugin/marketplace.json', {
    name: 'market',
    owner: { name: 'Test' },
    plugins: Object.keys(plugins).map((name) => ({ name, source: `./${name}` })),
  });
  for (const [name, file] of Object.entries(plugins)) {
    w.write(`../market/${name}/.claude-plugin/plugin.json`, {
      name,
      version: '1.0.0',
      agents: name === 'gamma' ? [`./${file}`] : undefined,
    });
    w.write(`../market/${name}/${file}`, agentFile('reviewer', `LISTED_${name}`, 'tools: Read', `BODY_${name}`));
  }
  await claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
  for (const name of Object.keys(plugins)) await claude(w, 'plugin', 'install', `${name}@market`);
  await claude(w, 'plugin', 'disable', 'off@market');
  expect((await ask(w, 'hello')).first.raw.match(/LISTED_\w+/g)).toHaveLength(3);

  const before = tree(w.at('~/.claude/plugins/cache'));
  addFiller(w, 'agent');
  await install(w, { init: false });
  expect((await w.json('init --all --move --yes')).kept.map(({ reason }) => reason)).toEqual(
    Array(3).fill('it belongs to a plugin'),
  );
  expect(tree(w.at('~/.claude/plugins/cache'))).toEqual(before);
  await w.json('config set description_budget 0');
  const ofPlugins = async () => (await w.ids()).filter((id) => id.includes(':'));
  const ids = await ofPlugins();
  expect(ids).toEqual(['alpha:reviewer', 'beta:reviewer', 'gamma:reviewer']);

  const { last, subagents } = await ask(w, 'hello', { main: ids.map((id) => callAgent(id)) });
  expect(last.raw).not.toContain('LISTED_');
  expect(subagents.map(({ system, tools }) => `${/BODY_\w+/.exec(system)} ${tools}`)).toEqual([
    'BODY_alpha Read',
    'BODY_beta Read',
    'BODY_gamma Read',
  ]);

  await claude(w, 'plugin', 'disable', 'alpha@market');
  await claude(w, 'plugin', 'enable', 'off@market');
  expect(await ofPlugins()).toEqual(['beta:reviewer', 'gamma:reviewer', 'off:reviewer']);
});
