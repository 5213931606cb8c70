// The same random steps run in two worlds: one with Agent Registry, and one with git alone.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import fc from 'fast-check';
import { currentIndex } from '../../../lib/store/index/current.ts';
import { commitAll, git, status, tryGit } from '../../support/git.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

useWorlds();
const NAMES = ['one', 'two', 'three', 'private-one', 'private-two'];
const HOME = '.claude/agent-registry';

const COMMIT = ['add -A', 'commit -q --allow-empty -m change'];
const GIT_STEPS = {
  commit: COMMIT,
  pull: [...COMMIT, 'pull -q --no-rebase -X ours origin main', 'push -q origin HEAD:main'],
  stash: ['stash -q -u'],
  pop: ['stash pop -q'],
  clean: ['clean -fdq'],
  older: ['checkout -q older'],
  main: ['checkout -q main'],
};
const kind = fc.constantFrom(
  ...Object.keys(GIT_STEPS),
  'edit',
  'edit',
  'move',
  'move',
  'restore',
  'rebuild',
  'worktree',
  'pull',
);
const step = fc.record({
  kind,
  clone: fc.constantFrom('a', 'b'),
  name: fc.constantFrom(...NAMES),
  talks: fc.boolean(),
});

/** An origin and two clones of it, each with a HOME of its own. */
class Team {
  w = new Sandbox();
  options = (clone, folder = clone) => ({
    cwd: this.w.at(`../${folder}`),
    env: { HOME: this.w.at(`../home-${clone}`) },
  });
  git = (line, clone) => tryGit(this.w, line, `../${clone}`).ok;

  async start(withRegistry) {
    const { w } = this;
    w.write('.gitignore', 'private-*\n');
    w.write('.claude/agents/one.md', agentFile('one', 'Version 0'));
    commitAll(w);
    git(w, 'branch older');
    if (withRegistry) await w.json('init --all --yes');
    commitAll(w);
    git(w, 'clone -q --bare . ../origin.git');
    for (const clone of ['a', 'b']) {
      git(w, `clone -q ../origin.git ../${clone}`);
      fs.mkdirSync(w.at(`../home-${clone}`));
    }
    return this;
  }

  /** The descriptions in a folder's agent files, by name. */
  files(folder) {
    const texts = Object.values(tree(this.w.at(`../${folder}/.claude/agents`)));
    return new Map(texts.map((text) => [/name: (.*)/.exec(text)[1], /description: (.*)/.exec(text)[1]]));
  }

  /** What the start of a conversation does. It must leave git's view as it was. Returns the project's agents. */
  async converse(clone, folder = clone) {
    const before = status(this.w, `../${folder}`);
    const { index } = await currentIndex(this.w.context(this.options(clone, folder)));
    expect(status(this.w, `../${folder}`)).toBe(before);
    return index.agents().filter(({ scope }) => scope === 'project');
  }

  /** Whether a version of an agent can still be had: in the clone, in its user's home, or from git. */
  holds(clone, description) {
    const files = [`../${clone}/.claude`, `../home-${clone}/.claude/agent-registry/projects`].flatMap((folder) =>
      Object.entries(tree(this.w.at(folder))).flatMap(([path, text]) => (path.endsWith('.md') ? text : [])),
    );
    return [...files, git(this.w, 'log --all -p -m', `../${clone}`)].some((text) => text.includes(`${description}\n`));
  }
}

/** What git refuses in either world is undone in both, so that they stay comparable. */
function runInBoth(line, clone, teams) {
  const heads = teams.map(({ w }) => git(w, 'rev-parse HEAD', `../${clone}`).trim());
  const branch = git(teams[0].w, 'branch --show-current', `../${clone}`).trim();
  if (teams.every((team) => team.git(line, clone))) return true;
  for (const [n, team] of teams.entries()) {
    if (line.startsWith('pull')) team.git(`reset -q --hard ${heads[n]}`, clone);
    if (line.startsWith('checkout')) team.git(`checkout -q ${branch}`, clone);
  }
  return false;
}

async function run(steps, seen) {
  const [ours, plain] = [await new Team().start(true), await new Team().start(false)];
  try {
    for (const [n, { kind, clone, name, talks }] of steps.entries()) {
      const cli = (line) => ours.w.cli(line, ours.options(clone));
      if (kind === 'edit') {
        // The user edits an agent where it is: a moved one has its file in a home.
        const moved = (await ours.converse(clone)).find(
          (agent) => agent.declared_name === name && agent.mode === 'move',
        );
        const [text, path] = [agentFile(name, `Version ${n + 1}`), `../${clone}/.claude/agents/${name}.md`];
        ours.w.write(moved?.path ?? path, text);
        plain.w.write(path, text);
        if (moved) await ours.converse(clone);
      } else if (kind === 'move') {
        seen.moves += JSON.parse((await cli('init --all --move --force --yes --json')).out).moved.length;
      } else if (kind === 'restore' || kind === 'rebuild') {
        await cli(kind === 'restore' ? 'restore --all --yes' : 'rebuild');
      } else if (kind === 'worktree') {
        if (ours.git(`worktree add -q --detach ../tree-${n}`, clone)) await ours.converse(clone, `tree-${n}`);
      } else {
        for (const line of GIT_STEPS[kind]) if (!runInBoth(line, clone, [ours, plain])) break;
      }
      if (talks) await ours.converse(clone);
    }
    for (const clone of ['a', 'b']) {
      const agents = await ours.converse(clone);
      for (const [name, description] of plain.files(clone)) {
        expect([clone, name, description, ours.holds(clone, description)]).toEqual([clone, name, description, true]);
        // No step of git's touches an ignored agent, so it must also be in use, as last edited.
        if (!name.startsWith('private')) continue;
        await ours.w.cli('init --all --yes', ours.options(clone));
        const now = agents.some((agent) => agent.declared_name === name) ? agents : await ours.converse(clone);
        expect(now.filter((agent) => agent.declared_name === name).map(({ summary }) => summary)).toEqual([
          description,
        ]);
        seen.ignored++;
      }
      ours.git('add -A', clone);
      expect(git(ours.w, 'log --all -p -m', `../${clone}`) + git(ours.w, 'diff --cached', `../${clone}`)).not.toMatch(
        /private-(one|two)/,
      );
      expect(Object.keys(tree(ours.w.at(`../${clone}/${HOME}`))).join()).not.toContain('private');
    }
  } finally {
    for (const { w } of [ours, plain]) w.dispose();
  }
}

test('two clones never lose an agent that git alone would keep, and no conversation changes git status', async () => {
  const seen = { moves: 0, ignored: 0 };
  const numRuns = Number(process.env.TWO_CLONES_RUNS ?? 6);
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), (steps) => run(steps, seen));
  await fc.assert(property, { seed: 12, numRuns, endOnFailure: true });
  expect(seen.moves).toBeGreaterThan(numRuns);
  expect(seen.ignored).toBeGreaterThan(numRuns / 2);
});
