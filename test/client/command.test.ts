// The command inside the client. Nothing of ours is on the sandbox's PATH.
import { expect, test } from 'bun:test';
import { converse } from '../support/client.ts';
import { addFiller, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { callAgent, search } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { useWorlds } from '../support/world.ts';
import { addSkill, describedIn, offeredIn, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();
const POSTGRES_PROMPT = 'Speed up this slow PostgreSQL query with an index';

async function installed() {
  const w = world();
  addFiller(w, 'agent', 'skill');
  addSpecialists(w);
  addSkill(w, 'origami', 'Folds paper cranes.');
  w.agent('baker', 'Bakes bread. LISTED_baker');
  await install(w);
  return w;
}

/** What a command shows the user. It must send no request. */
async function run(say, command) {
  const requests = await say(command);
  expect(requests).toHaveLength(0);
  return JSON.parse(requests.printed.split('\n').find((line) => line.includes('"type":"result"'))).result;
}

testBothWays('it shows the status and the reasons to the user alone', async (way) => {
  const w = await installed();
  const talk = async (say, api) => {
    expect(await run(say, '/registry why')).toContain('no prompt to explain');
    api.main = [callAgent('react-builder')];
    const [first] = await say(TERRAFORM_PROMPT);
    expect(offeredIn(first.text)).toEqual(['terraform-engineer']);
    const status = await run(say, '/agent-registry-status');
    expect(status).toMatch(/\d+ agents and \d+ skills unlisted.*saving about/);
    expect(status).toContain('Suggested here: terraform-engineer\nRan here: react-builder');
    expect(await run(say, '/registry')).toBe(status);
    expect(await run(say, '/registry why')).toMatch(
      /brought up terraform-engineer\.\n.* terraform-engineer: .*terraform/i,
    );
    expect(await run(say, '/registry why baker')).toMatch(/baker is not suggested.*\nIn the listing it is named/);
    expect(await run(say, '/registry why bakre')).toMatch(/bakre.*baker/s);
    expect((await say('thanks'))[0].raw).not.toMatch(/Suggested here|brought up|In the listing it is|no prompt to/);
  };
  await converse(w, talk, way(w));
});

testBothWays('pin, disable and enable count from the next prompt, and rewrite nothing that was sent', async (way) => {
  const w = await installed();
  const talk = async (say, api) => {
    const [first] = await say('hello');
    const shown = [await run(say, '/registry pin baker origami'), await run(say, '/registry disable postgres-tuner')];
    api.main = [search(POSTGRES_PROMPT)];
    const [next, searched] = await say(POSTGRES_PROMPT);
    expect(next.text).toStartWith(first.text);
    expect([describedIn(first), describedIn(next), offeredIn(next.text)]).toEqual([[], ['baker', 'origami'], []]);
    expect(next.text).toContain('The user has disabled: postgres-tuner');
    expect(searched.results[0]).not.toContain('postgres-tuner');

    shown.push(await run(say, '/registry enable postgres-tuner'));
    api.main = [callAgent('postgres-tuner')];
    const [enabled, subagent] = await say(POSTGRES_PROMPT);
    expect(offeredIn(enabled.text)).toEqual(['postgres-tuner']);
    expect(subagent.system).toContain('You are postgres-tuner.');
    expect(shown).toEqual([/pinned/i, /disabled/i, /enabled/i].map((word) => expect.stringMatching(word)));
    expect(shown.filter((text) => enabled.text.includes(text))).toEqual([]);
  };
  await converse(w, talk, way(w));
  expect((await w.json('get baker')).pinned).toBe(true);
});

testBothWays('a change before the first prompt counts for that prompt', async (way) => {
  const w = await installed();
  const talk = async (say) => {
    for (const change of ['pin origami', 'disable terraform-engineer']) await run(say, `/registry ${change}`);
    const [first] = await say(TERRAFORM_PROMPT);
    expect([describedIn(first), offeredIn(first.text)]).toEqual([['origami'], []]);
  };
  await converse(w, talk, way(w));
});

test("the user's own /registry stays theirs", async () => {
  const w = await installed();
  w.write('~/.claude/commands/registry.md', 'THE_USERS_OWN');
  await converse(w, async (say) => {
    expect((await say('/registry'))[0].text).toContain('THE_USERS_OWN');
    expect(await run(say, '/agent-registry-status')).toContain('unlisted');
  });
});
