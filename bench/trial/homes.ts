import fs from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../lib/platform/paths.ts';

/** A user's set-up and what they type. Every home also has the agents of `AGENTS`. */
export interface Home {
  /** The file of each skill, by name. */
  skills: Map<string, string>;
  /** `loads` has the skills that earlier readers of the client's own listing named, where the data gives them. */
  turns: { prompt: string; loads?: string[] }[];
}

export const AGENTS = 'sets/voltagent/agents';

const SKILL_COUNT = 75;
const TURN_COUNT = 150;
/** The second home's authors, and their skills for kinds of work. These were picked by name, before any training. */
const PROCESS_SKILLS = {
  absolutely: [
    'absolute-brainstorm',
    'absolute-simplify',
    'address-pr-comments',
    'clean-code',
    'code-review-mastery',
    'debugging-tools',
    'test-strategy',
  ],
  orchestkit: ['commit', 'create-pr', 'fix-issue', 'implement', 'verify'],
};

const readTurns = (path: string): Home['turns'] => Bun.JSONL.parse(fs.readFileSync(path, 'utf8')) as Home['turns'];

/** An order that is arbitrary, and the same on every run. */
const shuffled = (texts: string[]): string[] => [...new Set(texts)].sort((a, b) => (digest(a) < digest(b) ? -1 : 1));

function choices(data: string): Home {
  const folder = join(data, 'choices/skills');
  return {
    skills: new Map(fs.readdirSync(folder).map((name) => [name, join(folder, name, 'SKILL.md')])),
    turns: readTurns(join(data, 'choices/loads.jsonl')),
  };
}

function second(data: string): Home {
  const files = new Map<string, string>();
  for (const author of Object.keys(PROCESS_SKILLS)) {
    const folder = join(data, 'more-sets', author, 'agents');
    for (const file of fs.readdirSync(folder)) files.set(file.replace(/\.md$/, ''), join(folder, file));
  }
  const names = [...new Set([...Object.values(PROCESS_SKILLS).flat(), ...shuffled([...files.keys()])])];
  const prompts = readTurns(join(data, 'turns/more-turns.jsonl')).map(({ prompt }) => prompt);
  // The client would take a prompt that starts with a slash for a command.
  const typed = shuffled(prompts.filter((prompt) => !prompt.startsWith('/')));
  return {
    skills: new Map(names.slice(0, SKILL_COUNT).map((name) => [name, files.get(name) as string])),
    turns: typed.slice(0, TURN_COUNT).map((prompt) => ({ prompt })),
  };
}

export const HOMES: Record<string, (data: string) => Home> = { choices, second };
