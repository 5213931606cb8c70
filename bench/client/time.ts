import { join } from 'node:path';
import { ask } from '../../test/support/client.ts';
import { TERRAFORM_PROMPT } from '../../test/support/fleet.ts';
import { canHaveManagedSettings, underManagedSettings } from '../../test/support/managed.ts';
import { type Step, useTool } from '../../test/support/mock-api.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { readFleet, writeFleet } from '../fleet.ts';
import { printTable } from '../table.ts';
import { median } from '../timing.ts';
import { writeSkills } from './skills.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 21);
const CALLS = 30;

interface Case {
  label: string;
  skills?: number;
  init?: string;
  isManaged?: boolean;
}

const CASES: Case[] = [
  { label: '300 agents, copied' },
  { label: '300 agents and 150 skills', skills: 150 },
  { label: '300 agents, moved', init: 'init --all --move --yes' },
  { label: '300 agents, under managed settings', isManaged: true },
];

const SCRIPTS: Record<string, (sandbox: Sandbox) => Step[]> = {
  '1 request': () => [],
  '31 requests, Read': (sandbox) =>
    Array.from({ length: CALLS }, (_, n) => useTool('Read', { file_path: sandbox.write(`${n}.txt`, 'text') })),
  '31 requests, Bash': () => Array.from({ length: CALLS }, (_, n) => useTool('Bash', { command: `echo ${n}` })),
};

/** The median times of whole runs, without us and with us, taken in turns. */
async function compare(sandboxes: Sandbox[], script: (sandbox: Sandbox) => Step[], isManaged = false): Promise<string> {
  const runs = sandboxes.map((sandbox) => ({
    sandbox,
    launcher: isManaged ? underManagedSettings(sandbox) : undefined,
    times: [] as number[],
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { sandbox, launcher, times } of runs) {
      const main = script(sandbox);
      const began = performance.now();
      const turn = await ask(sandbox, TERRAFORM_PROMPT, { main, launcher });
      times.push(performance.now() - began);
      const isOurs = sandbox !== sandboxes[0];
      if (turn.main.length !== main.length + 1 || turn.last.raw.includes('Agent Registry holds') !== isOurs)
        throw new Error('A run did not go as scripted');
    }
  }
  const [native = 0, ours = 0] = runs.map(({ times }) => median(times));
  return `${(ours / native).toFixed(2)}× (${ours.toFixed(0)} / ${native.toFixed(0)} ms)`;
}

export async function measureTime(data: string): Promise<void> {
  const files = readFleet(join(data, 'agents'));
  const isManageable = await canHaveManagedSettings();
  const rows = [];
  for (const { label, skills = 0, init, isManaged } of CASES.filter((item) => !item.isManaged || isManageable)) {
    const [native, ours] = [new Sandbox(), new Sandbox()];
    try {
      for (const sandbox of [native, ours]) {
        writeFleet(files, 300, sandbox.at('~/.claude/agents'));
        writeSkills(data, skills, 'folders', sandbox);
      }
      await ours.install('--yes');
      if (init) await ours.json(init);
      const row = [label];
      for (const script of Object.values(SCRIPTS)) row.push(await compare([native, ours], script, isManaged));
      rows.push(row);
    } finally {
      for (const sandbox of [native, ours]) sandbox.dispose();
    }
  }
  printTable('Whole runs of `claude -p`, against no plugin', ['', ...Object.keys(SCRIPTS)], rows);
}
