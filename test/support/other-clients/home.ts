import type { Kind } from '../../../lib/catalog/record.ts';
import type { Use } from '../../../lib/store/use/record.ts';
import { updateUse } from '../../../lib/store/use/update.ts';
import { agentFile, type Sandbox } from '../sandbox.ts';
import { until } from '../until.ts';
import type { ClientName } from './programs.ts';

export const SKILL = 'terraform-modules';
export const SKILL_PATH = `~/.agents/skills/${SKILL}/SKILL.md`;
export const SKILL_DESCRIPTION =
  'Builds infrastructure as code with Terraform, as reusable modules with remote state and locking.';

const SUBJECTS = `android ansible billing browser caching compiler dashboard database elixir email firmware flutter
  gateway graphql haskell invoice kafka kotlin laravel ledger mapping mobile network payroll pipeline`.split(/\s+/);

/** Names, and descriptions about as long as real ones. */
function fillers(total: number, roles: string[]): [name: string, description: string][] {
  return Array.from({ length: total }, (_, n) => {
    const subject = SUBJECTS[n % SUBJECTS.length];
    const round = Math.floor(n / SUBJECTS.length);
    const role = roles[round] ?? `${roles[0]}-${round}`;
    const description =
      `Reference on ${subject} for a ${role}. It covers how the ${subject} parts of a system fit together, the options ` +
      'and their constraints, the usual layouts and conventions, worked examples, and the trade-offs between them.';
    return [`${subject}-${role}`, description];
  });
}

export function addSkill(w: Sandbox, folder: string, name: string, description: string, header?: string): string {
  return w.write(`${folder}/SKILL.md`, agentFile(name, description, header, `The steps of ${name}.`));
}

/** One skill on Terraform, and so many others, in the folder that all these clients read. Returns the names. */
export function addSkills(w: Sandbox, others: number): string[] {
  const skills = [[SKILL, SKILL_DESCRIPTION] as const, ...fillers(others, ['guide', 'primer', 'handbook', 'manual'])];
  for (const [name, description] of skills) addSkill(w, `~/.agents/skills/${name}`, name, description);
  return skills.map(([name]) => name);
}

export function addOpenCodeAgent(w: Sandbox, name: string, description: string, header = 'mode: subagent'): void {
  w.write(
    `~/.config/opencode/agents/${name}.md`,
    `---\ndescription: ${description}\n${header}\n---\nYou are ${name}.\n`,
  );
}

export function addOpenCodeAgents(w: Sandbox, total: number): string[] {
  const agents = fillers(total, ['architect', 'auditor', 'designer', 'tester']);
  for (const [name, description] of agents) addOpenCodeAgent(w, name, description);
  return agents.map(([name]) => name);
}

export const installFor = (w: Sandbox, client: ClientName) => w.install('--client', client, '--yes');

/** Puts something else in the place of the Bun that the hooks start: a shell script, or nothing. */
export function replaceBun(w: Sandbox, script?: string): void {
  const path = '~/.claude/agent-registry/runtime/bun';
  w.delete(path);
  if (script) w.write(path, `#!/bin/sh\n${script}\n`, 0o755);
}

/** A plugin reports a use without waiting, so the report may come after its client has ended. */
export async function usesOf(w: Sandbox, kind: Kind, name: string): Promise<Use> {
  const use = (): Use => updateUse(w.context()).use(kind, name);
  await until(`${name} has been used`, () => use().uses > 0);
  return use();
}
