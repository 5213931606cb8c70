import { expect, test } from 'bun:test';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

async function withAgents(extra = {}) {
  const w = world();
  addSpecialists(w);
  for (const [name, [description, header]] of Object.entries(extra)) w.agent(name, description, header);
  await w.json('init --all --yes');
  return w;
}

test('it gives the rank, score and words of an agent that is suggested, as search does', async () => {
  const w = await withAgents();
  const [best] = await w.json(['search', TERRAFORM_PROMPT]);
  const why = await w.json(['why', 'terraform', TERRAFORM_PROMPT]);
  expect(why).toMatchObject({
    id: 'terraform-engineer',
    kind: 'agent',
    rank: 1,
    score: best.score,
    ahead: [],
    remedy: null,
  });
  expect(why.hook).toMatchObject({ suggests: true, suggested: ['terraform-engineer'] });
  expect(why.terms[0]).toMatchObject({ word: 'terraform', field: 'name' });
});

test('it says what is ahead, and its remedy works', async () => {
  const w = await withAgents({ 'release-captain': ['Cuts versions', 'triggers: [ship it]'] });
  const why = await w.json(['why', 'release-captain', TERRAFORM_PROMPT]);
  expect(why).toMatchObject({ rank: null, hook: { suggests: false, cause: 'no_match' } });
  expect(why.ahead[0]).toMatchObject({ id: 'terraform-engineer', words: expect.arrayContaining(['terraform']) });

  const triggers = JSON.stringify(['ship it', why.remedy.trigger]);
  expect(why.remedy.command).toBe(`agent-registry config set overrides.release-captain.triggers '${triggers}'`);
  await w.json(['config', 'set', 'overrides.release-captain.triggers', triggers]);
  for (const prompt of [TERRAFORM_PROMPT, 'ship it'])
    expect((await w.json(['why', 'release-captain', prompt])).hook).toMatchObject({
      suggests: true,
      reason: 'suggested, as the prompt holds one of its triggers',
    });
});

test('it names what keeps an agent from being suggested', async () => {
  const w = await withAgents({
    manual: ['Splits Terraform modules', 'disable-model-invocation: true'],
    old: ['Splits Terraform state', 'status: deprecated'],
    bookkeeper: ['Keeps ledgers. Not for payroll.'],
  });
  await w.json('disable postgres-tuner');
  const causes = [
    ['manual', TERRAFORM_PROMPT, 'manual_only'],
    ['old', TERRAFORM_PROMPT, 'deprecated'],
    ['postgres-tuner', 'slow postgres queries', 'disabled'],
    ['bookkeeper', 'run the payroll', 'not_for'],
    ['terraform-engineer', 'we are not using Terraform', 'ruled_out'],
    ['terraform-engineer', '/deploy the Terraform modules', 'skipped'],
  ];
  for (const [name, prompt, cause] of causes)
    expect(await w.json(['why', name, prompt])).toMatchObject({
      hook: { suggests: false, cause },
      remedy: { advice: expect.any(String) },
    });
});

test('a manual-only best match takes no score from the next in search either', async () => {
  const w = await withAgents({ 'terraform-module-splitter': [TERRAFORM_PROMPT, 'disable-model-invocation: true'] });
  const [first, second] = await w.json(['search', TERRAFORM_PROMPT]);
  const { score } = await w.json(['why', 'terraform-engineer', TERRAFORM_PROMPT]);
  expect([first.id, second.id, second.score]).toEqual(['terraform-module-splitter', 'terraform-engineer', score]);
});

test('it takes a skill', async () => {
  const w = world();
  w.write(
    '~/.claude/skills/kerning/SKILL.md',
    '---\nname: kerning\ndescription: Fixes kerning in logos\n---\nMind the gaps.\n',
  );
  await w.json('init --all --yes');
  expect(await w.json(['why', 'kerning', 'fix the kerning in our logo'])).toMatchObject({
    kind: 'skill',
    rank: 1,
    hook: { suggests: true },
  });
});

test('it exits 1 for an unknown name, and 2 for an empty prompt', async () => {
  const w = await withAgents();
  expect((await w.cli(['why', 'nobody', 'anything'])).status).toBe(1);
  expect((await w.cli(['why', 'terraform-engineer', ' '])).status).toBe(2);
  expect((await w.cli(['why', 'terraform-engineer', ' '])).status).toBe(2);
});
