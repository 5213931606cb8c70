import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { suggest } from '../../lib/search/suggest.ts';
import { readAgents } from '../../scripts/train/data.ts';
import { AGENTS, agent, DEFAULTS, registry, TASKS } from './fixture.ts';

const RUST = agent('rust-engineer', 'Writes safe Rust: ownership, lifetimes and memory safety.', 'Run clippy.');
const dozen = registry([...AGENTS, RUST]);
const TERRAFORM = TASKS[0][0];

describe('a terse task', () => {
  const { hook } = registry(readAgents(join(import.meta.dir, '../../agents/starter')));

  test.each([
    ['code review pls', ['code-reviewer']],
    ['fix the failing tests', ['debugger', 'test-writer']],
    ['update the readme', ['docs-writer']],
    ['set up gh actions ci', ['ci-engineer']],
  ])('"%s" gets the specialist', (prompt, names) => {
    expect(names).toContain(hook(prompt)[0]);
  });
});

test.each(['go to the rusty gate', 'my memory of this is rusty, remind me what we did'])(
  '"%s" only looks like a subject',
  (prompt) => {
    expect(dozen.hook(prompt)).toEqual([]);
  },
);

describe('what the user rules out', () => {
  test.each([
    ['Do not use the security-auditor agent, just fix the typo', 'security-auditor'],
    ["don't call security-auditor. Check the login code for security vulnerabilities", 'security-auditor'],
    ['we are not using Terraform here', 'terraform-engineer'],
    ['we don’t use Terraform; write infrastructure as code with modules and remote state', 'terraform-engineer'],
    ['write infrastructure as code with Pulumi instead of Terraform', 'terraform-engineer'],
    ['no terraform please, I need infrastructure as code with remote state', 'terraform-engineer'],
    ['do not use the debugger or the code-reviewer agent. Review these changes', 'code-reviewer'],
    [`Don't use any subagents. ${TERRAFORM}`, 'terraform-engineer'],
    ['build a date picker component without React', 'react-builder'],
    ['不要用Terraform，管理remote state', 'terraform-engineer'],
  ])('"%s" does not suggest %s', (prompt, name) => {
    expect(dozen.hook(prompt)).not.toContain(name);
  });

  test.each([
    ['no React, just write unit tests for the scheduler', 'test-author'],
    ['postgres does not use the indexes on this table', 'postgres-tuner'],
    ['split our Terraform into modules without Terraform Cloud', 'terraform-engineer'],
  ])('"%s" still suggests %s', (prompt, name) => {
    expect(dozen.hook(prompt)[0]).toBe(name);
  });

  test('takes no role word from the others', () => {
    const { hook } = registry([...AGENTS, RUST, agent('data-engineer', 'Builds pipelines.')]);
    expect(hook('do not use the data engineer. Fix the ownership and lifetimes in this Rust crate')[0]).toBe(
      'rust-engineer',
    );
  });
});

describe.each([
  'Do NOT use for payroll or tax returns.',
  'Not for payroll or tax returns',
  'Skip when the task is payroll or tax returns.',
  'For payroll or tax returns, use an accountant.',
  "Don't use for:\n- payroll\n- tax returns",
])('a description that ends "%s"', (ending) => {
  const bookkeeper = agent(
    'bookkeeper',
    `Keeps ledgers and reconciles invoices. ${ending}`,
    'Leave payroll and tax returns to others.',
  );
  const { hook } = registry([...AGENTS, bookkeeper]);

  test('keeps the agent from that work, and not from its own', () => {
    expect(hook('prepare the payroll and tax returns')).toEqual([]);
    expect(hook('work out payroll and file the tax returns from the ledger')).not.toContain('bookkeeper');
    expect(hook('reconcile these invoices against the ledger')).toEqual(['bookkeeper']);
  });
});

describe('a best match that cannot be offered', () => {
  const spare = agent(
    'cloud-builder',
    'Provisions cloud accounts with Terraform modules.',
    'Keep remote state locked.',
  );
  const scores = (record, options) => {
    const { index } = registry([{ ...AGENTS[0], record }, ...AGENTS.slice(1), spare]);
    return suggest(index, TERRAFORM, { ...DEFAULTS, ...options }).map(({ agent, score }) => [agent.id, score]);
  };
  const alone = scores({}, { canOffer: ({ id }) => id !== 'terraform-engineer' });

  test('leaves the next its own score', () => {
    expect(alone).toEqual([['cloud-builder', expect.any(Number)]]);
    expect(alone[0][1]).toBeGreaterThan(new Map(scores({})).get('cloud-builder') ?? 0);
  });

  test.each([
    [{ status: 'deprecated' }],
    [{ manual_only: true }],
    [{ internal: { denied: true } }],
    [{ internal: { stale: { from: 0, reason: 'unverified' } } }],
    [{ limitations: ['no state locking'] }],
  ])('whatever the cause: %j', (record) => {
    expect(scores(record)).toEqual(alone);
  });

  test('even a hundred times over', () => {
    const denied = Array.from({ length: 100 }, () => ({ ...AGENTS[0], record: { manual_only: true } }));
    expect(registry([...denied, ...AGENTS.slice(1), spare]).hook(TERRAFORM)).toContain('cloud-builder');
  });
});

test.each(['@agent-code-reviewer', '@"code-reviewer (agent)"', 'hey @agent-tools:reviewer'])(
  '%s has chosen already',
  (mention) => {
    expect(dozen.hook(`${mention} ${TERRAFORM}`)).toEqual([]);
  },
);

test('a file whose name starts with "agent-" is no such choice', () => {
  expect(dozen.hook(`${TERRAFORM}, see @agent-notes.md`)).toEqual(['terraform-engineer']);
});

test.each([
  ['Please do the following:', '- '],
  ['Here is a list, work through these:', '1. '],
  ['Please do the following:', ''],
])('typed items after "%s" are read, marked "%s"', (lead, mark) => {
  const items = `split the Terraform into modules, move to remote state, lock that state, pin each provider, name the outputs,
    check for drift, tag every resource, drop unused variables, import the old bucket, format it all, plan staging, apply it`;
  const lines = items.split(/,\s+/).map((item) => mark + item);
  expect(dozen.hook([lead, ...lines].join('\n'))[0]).toBe('terraform-engineer');
});

test.each([
  ['Thai', 'ผู้เชี่ยวชาญด้านการออกแบบฐานข้อมูลและปรับปรุงดัชนี', 'ช่วยออกแบบฐานข้อมูลและดัชนีให้หน่อย'],
  ['Lao', 'ຜູ້ຊ່ຽວຊານອອກແບບຖານຂໍ້ມູນ', 'ຊ່ວຍອອກແບບຖານຂໍ້ມູນ'],
  ['Khmer', 'អ្នកជំនាញរចនាមូលដ្ឋានទិន្នន័យ', 'ជួយរចនាមូលដ្ឋានទិន្នន័យ'],
])('%s, which has no spaces, is matched', (_, description, prompt) => {
  expect(registry([...AGENTS, agent('local', description)]).hook(prompt)).toEqual(['local']);
});

describe('a trigger', () => {
  const releaser = { ...agent('releaser', 'Cuts a version.'), triggers: ['ship it', 'do it', '发版'] };
  const { hook } = registry([...AGENTS, releaser]);

  test.each(['ship it', 'Looks good. Ship it!', 'ok do it', '现在发版吧', `${TERRAFORM}, then ship it`])(
    'brings it up in "%s"',
    (prompt) => {
      expect(hook(prompt)[0]).toBe('releaser');
    },
  );

  test.each(['ship items', 'worship it', 'it will ship'])('is not found in "%s"', (prompt) => {
    expect(hook(prompt)).toEqual([]);
  });

  test('does not overrule what keeps it from being offered', () => {
    expect(registry([{ ...releaser, record: { manual_only: true } }]).hook('ship it')).toEqual([]);
  });
});
