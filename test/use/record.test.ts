import { Database } from 'bun:sqlite';
import { expect, spyOn, test } from 'bun:test';
import fs from 'node:fs';
import { digest } from '../../lib/platform/paths.ts';
import { savedIndex } from '../../lib/store/index/registry-index.ts';
import { updateUseInBackground } from '../../lib/store/use/background.ts';
import { readUse, recordUse } from '../../lib/store/use/record.ts';
import { readRuns, updateUse } from '../../lib/store/use/update.ts';
import { DAY, transcript } from '../support/history.ts';
import { skillFile } from '../support/skills.ts';
import { tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const STATE = '~/.claude/agent-registry/state/v1';

function useIn(w, kind, name, cwd = w.project) {
  updateUse(w.context({ cwd }));
  return readUse(w.context({ cwd }))(kind, name);
}

test('a use belongs to the project where its conversation began, worktrees included', () => {
  const w = world();
  w.write('../other/.git/HEAD', '');
  w.write('../tree/.git', `gitdir: ${w.project}/.git/worktrees/tree\n`);
  w.write('packages/api/.claude/settings.json', '{}');
  transcript(w, { daysAgo: 3 }).agent('reviewer', { cwd: w.at('packages/api') });
  transcript(w, { cwd: w.at('../tree'), daysAgo: 2 }).agent('reviewer');
  transcript(w, { cwd: w.at('../other') }).agent('reviewer');
  const use = useIn(w, 'agent', 'reviewer');
  expect(use).toMatchObject({ uses: 3, usesHere: 2 });
  expect(Math.round((use.lastUsed - use.lastUsedHere) / DAY)).toBe(2);
  expect(useIn(w, 'agent', 'reviewer', w.at('../tree')).usesHere).toBe(2);
  expect(useIn(w, 'agent', 'reviewer', w.at('../other')).usesHere).toBe(1);
  expect(useIn(w, 'skill', 'reviewer').uses).toBe(0);
});

test("the client's total covers its transcripts, and reported uses add to it", async () => {
  const w = world();
  const skillUsage = { old: { usageCount: 240, lastUsedAt: 5 }, quick: { usageCount: 1 }, odd: null };
  w.write('~/.claude.json', { skillUsage });
  transcript(w).skill('old').skill('quick').skill('/quick');
  await recordUse(w.context(), [{ event: 'used', kind: 'skill', name: 'old' }]);
  expect(useIn(w, 'skill', 'old')).toMatchObject({ uses: 241, usesHere: 2 });
  expect(useIn(w, 'skill', 'quick').uses).toBe(2);
  w.delete('~/.claude.json');
  w.delete('~/.claude/projects');
  expect(useIn(w, 'skill', 'old').uses).toBe(241);
});

test('only what was appended is read, and a line that was cut short counts once it is whole', () => {
  const w = world();
  const log = transcript(w).row('user', 'x'.repeat(100_000)).skill('one');
  useIn(w, 'skill', 'one');
  const size = fs.statSync(log.path).size;
  const whole = fs.readFileSync(log.skill('one').path);
  fs.truncateSync(log.path, whole.length - 20);
  const reads = spyOn(fs, 'readSync');
  expect(useIn(w, 'skill', 'one').uses).toBe(1);
  fs.appendFileSync(log.path, whole.subarray(-20));
  expect(useIn(w, 'skill', 'one').uses).toBe(2);
  expect(Math.min(...reads.mock.calls.map((call) => call[4]))).toBe(size);
  reads.mockClear();
  useIn(w, 'skill', 'one');
  expect(reads).not.toHaveBeenCalled();
  reads.mockRestore();
});

test('damage, odd rows and a line of 20 MB cost only themselves', () => {
  const w = world();
  const log = transcript(w).skill('one');
  fs.appendFileSync(log.path, '{"type":"assistant","mess\n\0\xff"assistant"\n["assistant"]\n{"type":"assistant"}\r\n');
  log.row('assistant', [null, { type: 'tool_use', name: 'Skill', input: 7 }]).row('user', 'x'.repeat(20 * 2 ** 20));
  log.skill('one').row('user', 'please run <command-message>one</command-message><command-name>/one</command-name>');
  fs.mkdirSync(`${log.path}x.jsonl`);
  w.link('~/.claude/projects/p/gone.jsonl', '/nowhere');
  w.write('~/.claude.json', '{"skillUsage": {');
  expect(useIn(w, 'skill', 'one').uses).toBe(2);
});

test('an update that runs out of time is taken up by the next', () => {
  const w = world();
  transcript(w).skill('one').skill('one').skill('one');
  const first = updateUse(w.context(), { withinMs: 0 });
  expect([first.isComplete, first.use('skill', 'one').uses]).toEqual([false, 1]);
  expect(useIn(w, 'skill', 'one').uses).toBe(3);
});

test('a suggestion is taken by a later use in its conversation, and counts once there', async () => {
  const w = world();
  const suggest = (conversation) =>
    recordUse(w.context(), [{ event: 'suggested', kind: 'skill', name: 'one', conversation }]);
  transcript(w, { id: 'before', daysAgo: 1 }).skill('one');
  for (const conversation of ['before', 'ignored', 'taken', 'taken']) await suggest(conversation);
  transcript(w, { id: 'taken' }).skill('one').skill('one');
  expect(useIn(w, 'skill', 'one')).toMatchObject({ uses: 3, suggested: 3, taken: 1 });
  expect(fs.readdirSync(w.at(`${STATE}/use/inbox`))).toEqual([]);
});

test('the saving so far counts the requests that were made with it', async () => {
  const w = world();
  transcript(w, { id: 'one', daysAgo: 1 }).reply();
  transcript(w).reply();
  await recordUse(w.context(), [{ event: 'saving', conversation: 'one', tokens: 1000 }]);
  const message = { id: 'two blocks', content: [] };
  transcript(w, { id: 'one' }).reply().row('assistant', [], { message }).row('assistant', [], { message });
  expect(updateUse(w.context()).saved).toEqual({ tokens: 2000, requests: 2 });
});

test('it keeps no prompt, path or conversation id, and a dry run keeps nothing', () => {
  const w = world();
  const { id } = transcript(w).agent('reviewer');
  expect(updateUse(w.context(), { dryRun: true }).use('agent', 'reviewer').uses).toBe(1);
  expect(w.exists(STATE)).toBe(false);
  updateUse(w.context());
  const kept = Object.values(tree(w.at(STATE))).join();
  expect(['reviewer', 'SECRET', w.root, id].map((text) => kept.includes(text))).toEqual([true, false, false, false]);
});

test('a damaged record is kept aside and filled again, and a newer one is refused', () => {
  const w = world();
  transcript(w).skill('one');
  const path = w.write(`${STATE}/use/use.sqlite`, 'not a database, though long enough to be taken for one');
  expect(useIn(w, 'skill', 'one').uses).toBe(1);
  expect(w.read(`${path}.damaged`)).toStartWith('not a database');
  using database = new Database(path);
  database.run('PRAGMA user_version = 2');
  expect(() => updateUse(w.context())).toThrow('newer than this release');
});

test('the background process fills the record', async () => {
  const w = world();
  transcript(w).skill('one');
  updateUseInBackground(w.context());
  const uses = () => readUse(w.context())('skill', 'one').uses;
  for (const deadline = Date.now() + 200_000; uses() === 0 && Date.now() < deadline; ) await Bun.sleep(50);
  expect(uses()).toBe(1);
});

test('the counts of releases 0.1 and 0.2 are carried over, less what the transcripts show', async () => {
  const w = world();
  w.agent('reviewer');
  w.write('~/.claude/skills/thatch/SKILL.md', skillFile('Thatch roofs'));
  await w.json('init --all --yes');
  const [agent, skill] = savedIndex(w.context())
    .agents('all')
    .map(({ internal }) => internal.uid);
  const [old, now] = [Date.now() - 50 * DAY, Date.now()];
  const lines = (...events) => events.map((event) => `\n${JSON.stringify(event)}`).join('');
  w.write(
    `${STATE}/usage.jsonl`,
    lines(
      { at: old, event: 'started', agent, run: 'r1' },
      { at: old + 5, event: 'ended', run: 'r1' },
      { at: old, event: 'read', agent: skill },
      { at: old, event: 'suggested', agent },
    ),
  );
  w.write(`${STATE}/runs/1.json`, { at: now, event: 'started', agent, run: 'r2' });
  w.write(`${STATE}/conversations/${digest('c')}.suggested`, lines({ at: now, event: 'suggested', agent }));
  transcript(w, { id: 'c' }).agent('reviewer');

  for (let round = 0; round < 2; round++) {
    expect(useIn(w, 'agent', 'reviewer')).toMatchObject({ uses: 2, suggested: 2, taken: 1 });
    expect(useIn(w, 'skill', 'thatch')).toMatchObject({ uses: 1, lastUsed: old });
  }
  expect(w.exists(`${STATE}/usage.jsonl`)).toBe(false);
  expect(readRuns(w.context())).toMatchObject([{ id: 'r1', name: 'reviewer', ended: old + 5 }, { ended: null }]);
});

test("a skill that another client knows by its second name has that client's uses", async () => {
  const w = world();
  w.write('~/.agents/skills/scythe/SKILL.md', skillFile('Sharpens', 'name: whetting'));
  w.link('~/.claude/skills/scythe', w.at('~/.agents/skills/scythe'));
  await recordUse(w.context(), [{ event: 'used', kind: 'skill', name: 'whetting' }]);
  expect((await w.json('stats')).skill_usage).toEqual([{ id: 'scythe', suggested: 0, used: 1 }]);
});
