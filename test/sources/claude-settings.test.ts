import { expect, test } from 'bun:test';
import { managedSettingsFiles } from '../../lib/clients/claude/places/settings.ts';
import { currentIndex } from '../../lib/store/index/current.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

test("the organisation's settings are one file, then the JSON files of its folder in order", () => {
  const w = world();
  const files = () => managedSettingsFiles(w.at('../managed'));
  expect(files()).toEqual([w.at('../managed/managed-settings.json')]);
  const dropIn = (name) => w.write(`../managed/managed-settings.d/${name}`, {});
  const [second, first] = ['20-b.json', '10-a.json', '.hidden.json', 'notes.txt'].map(dropIn);
  expect(files().slice(1)).toEqual([first, second]);
});

test("a deny rule matches an agent's name exactly", async () => {
  const w = world();
  for (const name of ['rev', 'reviewer', 'old', 'skilled']) w.agent(name);
  w.write('~/.claude/settings.json', {
    permissions: { deny: ['Agent(re*)', 'Agent(rev)', 'Task(old)', 'Skill(skilled)'] },
  });
  await w.json('init --all --yes');
  const { index } = await currentIndex(w.context());
  expect(index.agents().flatMap(({ id, internal }) => (internal.denied ? id : []))).toEqual(['old', 'rev']);
});
