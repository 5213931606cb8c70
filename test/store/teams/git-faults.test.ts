import { expect, test } from 'bun:test';
import { commitAll, git, projectAgent } from '../../support/git.ts';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();

/** Each makes git fail on some or all of a project's agents, and returns what to add to the environment. */
const FAULTS = {
  'a submodule': (w) => {
    w.write('../shelf/lent.md', agentFile('lent'));
    commitAll(w, '../shelf');
    git(w, `-c protocol.file.allow=always submodule add -q ${w.at('../shelf')} .claude/agents/lent`);
  },
  'a checkout that another user owns': () => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }),
  'a damaged index': (w) => void w.write('.git/index', 'damaged'),
  'no git': (w) => ({ PATH: w.at('../tmp') }),
};

test.each(Object.keys(FAULTS).flatMap((fault) => ['--copy', '--move'].map((flag) => [fault, flag])))(
  'with %s, init %s shares no ignored agent and moves no tracked one',
  async (fault, flag) => {
    const w = world();
    w.write('.gitignore', 'private.md\n');
    projectAgent(w, 'tracked');
    commitAll(w);
    projectAgent(w, 'private', 'Secret plans');
    const options = { env: FAULTS[fault](w) };
    const { moved } = await w.json(`init --all --project --yes ${flag}`, options);
    expect(moved.filter((name) => name !== 'private')).toEqual([]);
    expect(JSON.stringify(tree(w.at('.claude/agent-registry')))).not.toMatch(/private\.md|Secret/);
    expect(await w.ids(options)).toEqual(expect.arrayContaining(['private', 'tracked']));
  },
);
