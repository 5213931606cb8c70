import { join } from 'node:path';
import { ask } from '../../test/support/client.ts';
import { TERRAFORM_PROMPT } from '../../test/support/fleet.ts';
import { canHaveManagedSettings, installAsAdministrator, underManagedSettings } from '../../test/support/managed.ts';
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
  byAdministrator?: boolean;
}

interface Side {
  sandbox: Sandbox;
  launcher?: string[];
}

const CASES: Case[] = [
  { label: '300 agents, copied' },
  { label: '300 agents and 150 skills', skills: 150 },
  { label: '300 agents, moved', init: 'init --all --move --yes' },
  { label: '300 agents, under managed settings', isManaged: true },
  { label: '300 agents, installed by the administrator', isManaged: true, byAdministrator: true },
];

const SCRIPTS: Record<string, (sandbox: Sandbox) => Step[]> = {
  '1 request': () => [],
  '31 requests, Read': (sandbox) =>
    Array.from({ length: CALLS }, (_, n) => useTool('Read', { file_path: sandbox.write(`${n}.txt`, 'text') })),
  '31 requests, Bash': () => Array.from({ length: CALLS }, (_, n) => useTool('Bash', { command: `echo ${n}` })),
};

/** The median of the ratios of paired runs, without us and with us. The first pair warms up. */
async function compare(sides: Side[], script: (sandbox: Sandbox) => Step[]): Promise<string> {
  const times: number[][] = sides.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, { sandbox, launcher }] of sides.entries()) {
      const main = script(sandbox);
      const began = performance.now();
      const turn = await ask(sandbox, TERRAFORM_PROMPT, { main, launcher });
      if (round === 0) continue;
      times[at]?.push(performance.now() - began);
      // The prompt is ranked every time, but the mock takes no suggestion, so after a few runs none is made.
      const isServed = turn.last.raw.includes('Agent Registry holds');
      if (turn.main.length !== main.length + 1 || isServed !== at > 0) throw new Error('A run did not go as scripted');
    }
  }
  const [native = [], ours = []] = times;
  const ratio = median(ours.map((time, at) => time / (native[at] as number)));
  return `${ratio.toFixed(2)}× (${median(ours).toFixed(0)} / ${median(native).toFixed(0)} ms)`;
}

export async function measureTime(data: string): Promise<void> {
  const files = readFleet(join(data, 'agents'));
  const isManageable = await canHaveManagedSettings();
  const rows = [];
  for (const { label, skills = 0, init, isManaged, byAdministrator } of CASES.filter(
    (item) => !item.isManaged || isManageable,
  )) {
    const [native, ours] = [new Sandbox(), new Sandbox()];
    try {
      for (const sandbox of [native, ours]) {
        writeFleet(files, 300, sandbox.at('~/.claude/agents'));
        writeSkills(data, skills, 'folders', sandbox);
      }
      const sides: Side[] = [native, ours].map((sandbox) => ({
        sandbox,
        launcher: isManaged ? underManagedSettings(sandbox) : undefined,
      }));
      if (byAdministrator) sides[1] = { sandbox: ours, launcher: (await installAsAdministrator(ours)).launcher };
      else await ours.install('--yes');
      if (init) await ours.json(init);
      const row = [label];
      for (const script of Object.values(SCRIPTS)) row.push(await compare(sides, script));
      rows.push(row);
    } finally {
      for (const sandbox of [native, ours]) sandbox.dispose();
    }
  }
  printTable('Whole runs of `claude -p`, against no plugin', ['', ...Object.keys(SCRIPTS)], rows);
}
