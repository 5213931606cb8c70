import { agentFile, type Sandbox } from './sandbox.ts';
import { skillFile } from './skills.ts';

export const TERRAFORM_PROMPT = 'Split our Terraform into reusable modules with remote state locking';

const SPECIALISTS = {
  'infra/terraform-engineer':
    'Builds infrastructure as code with Terraform: reusable modules, remote state and locking.',
  'infra/kubernetes-operator': 'Deploys and troubleshoots Kubernetes clusters, Helm charts and ingress.',
  'data/postgres-tuner': 'Speeds up slow PostgreSQL queries with indexes, query plans and vacuum settings.',
  'web/react-builder': 'Builds React components, hooks and client-side state.',
  'quality/security-reviewer': 'Audits code for vulnerabilities such as injection and broken authentication.',
};

/** Five agents of the user's, each on its own subject. */
export function addSpecialists(sandbox: Sandbox): void {
  for (const [key, description] of Object.entries(SPECIALISTS)) sandbox.agent(key, description);
}

const SUBJECTS =
  `android ansible billing browser caching compiler dashboard database elixir email firmware flutter gateway
  graphql haskell invoice kafka kotlin laravel ledger mapping mobile network payroll pipeline queue redis shader swift video`.split(
    /\s+/,
  );
const ROLES = 'architect auditor debugger designer developer engineer migrator optimizer reviewer tester'.split(' ');

/** Up to 300 agents with names and listing lines about as long as real ones: 17 and 310 bytes. */
export function addManyAgents(sandbox: Sandbox, total: number, folder = '~/.claude/agents'): string[] {
  return Array.from({ length: total }, (_, n) => {
    const [subject, role] = [SUBJECTS[n % SUBJECTS.length], ROLES[Math.floor(n / SUBJECTS.length) % ROLES.length]];
    const name = `${subject}-${role}`;
    const description =
      `Use this agent when ${subject} work calls for an experienced ${role}. It studies how the ${subject} parts of a system fit together, ` +
      'weighs the options against the constraints that it is given, and reports what it changed and what is still open.';
    sandbox.write(
      `${folder}/${role}s/${name}.md`,
      agentFile(name, description, 'tools: Read, Write, Edit, Bash, Glob, Grep'),
    );
    return name;
  });
}

const FILLER = 'It covers the sorting of buttons, the counting of spoons and the airing of towels. '.repeat(15).trim();

/**
 * A small set-up is left alone. These 17 agents, or skills, are long enough that only an item with a claim on the working
 * set keeps its description.
 */
export function addFiller(sandbox: Sandbox, ...kinds: ('agent' | 'skill')[]): void {
  for (let n = 0; n < 17; n++) {
    if (kinds.includes('agent')) sandbox.agent(`filler/filler-agent-${n}`, `FILLER ${n}. ${FILLER}`, 'tools: Read');
    if (kinds.includes('skill'))
      sandbox.write(`~/.claude/skills/filler-skill-${n}/SKILL.md`, skillFile(`FILLER ${n}. ${FILLER}`));
  }
}
