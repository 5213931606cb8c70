import { join } from 'node:path';
import type { Agent } from '../../lib/catalog/record.ts';
import { ask } from '../../test/support/client.ts';
import { TERRAFORM_PROMPT } from '../../test/support/fleet.ts';
import { canHaveManagedSettings, underManagedSettings } from '../../test/support/managed.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { readFleet, writeFleet } from '../fleet.ts';
import { percent, printTable } from '../table.ts';
import { type Layout, writeSkills } from './skills.ts';

interface Case {
  label: string;
  agents: number;
  skills?: [number, Layout];
  isManaged?: boolean;
  setting?: string;
}

const CASES: Case[] = [
  { label: '300 agents', agents: 300 },
  { label: '300 agents, `catalog_budget` 0', agents: 300, setting: 'catalog_budget 0' },
  { label: '300 agents, under managed settings', agents: 300, isManaged: true },
  { label: '300 agents, 150 skills as folders', agents: 300, skills: [150, 'folders'] },
  { label: '300 agents, 150 skills in plugins', agents: 300, skills: [150, 'plugins'] },
  {
    label: '300 agents, 150 skills in plugins, under managed settings',
    agents: 300,
    skills: [150, 'plugins'],
    isManaged: true,
  },
  { label: '1,000 agents, 1,000 skills as folders', agents: 1000, skills: [1000, 'folders'] },
  { label: '1,000 agents, 1,000 skills in plugins', agents: 1000, skills: [1000, 'plugins'] },
];

async function measure(
  { label, agents, skills, isManaged, setting }: Case,
  data: string,
  sandbox: Sandbox,
): Promise<(string | number)[]> {
  const launcher = isManaged ? underManagedSettings(sandbox) : undefined;
  const request = async (): Promise<string> => (await ask(sandbox, TERRAFORM_PROMPT, { launcher })).first.raw;
  const base = Buffer.byteLength(await request());
  writeFleet(readFleet(join(data, 'agents')), agents, sandbox.at('~/.claude/agents'));
  if (skills) writeSkills(data, ...skills, sandbox);
  const native = Buffer.byteLength(await request()) - base;
  await sandbox.install('--yes');
  if (setting) await sandbox.json(`config set ${setting}`);
  const raw = await request();
  if (!raw.includes('that may fit')) throw new Error(`${label}: the request has no suggestion`);
  const ours = Buffer.byteLength(raw) - base;
  const { agents: all }: { agents: Agent[] } = await sandbox.json('list --kind all');
  const offered = all.filter((agent) => !agent.manual_only);
  const words = new Set(raw.split(/\\n|[\s:"]/));
  const estimate: number = (await sandbox.json('stats')).net_saving.bytes;
  const isVisible = ({ id, declared_name: name }: Agent): boolean =>
    words.has(id.slice(id.lastIndexOf(':') + 1)) || (/[^\w.-]/.test(name) && raw.includes(name));
  const visible = `${offered.filter(isVisible).length} of ${offered.length}`;
  const shares = [1 - ours / native, (native - ours) / (base + native)].map((share) => `${percent(share)}%`);
  return [label, native, ours, ...shares, visible, `${percent(estimate / (native - ours))}%`];
}

/** The bytes of a first request that gets a suggestion, beyond those of a client with no agents or skills. */
export async function measureBytes(data: string): Promise<void> {
  const rows = [];
  const isManageable = await canHaveManagedSettings();
  for (const item of CASES.filter(({ isManaged }) => !isManaged || isManageable)) {
    const sandbox = new Sandbox();
    try {
      rows.push(await measure(item, data, sandbox));
    } finally {
      sandbox.dispose();
    }
  }
  printTable(
    'Bytes added to a request',
    ['', 'Without us', 'With us', 'Saved', 'Of the whole request', 'Names visible', '`stats`, of the measured saving'],
    rows,
  );
}
