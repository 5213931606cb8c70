import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** What each part of the data holds. None of it is in this repository, as it is other people's work. */
const PARTS = {
  agents: 'public collections of agents, each cloned into agents/NAME/, such as wshobson/agents',
  skills: 'public plugins, as skills/COLLECTION/PLUGIN/skills/NAME/SKILL.md, such as the plugins/ of wshobson/agents',
  sets: "collections with their authors' prompts, as sets/NAME/{agents/,queries.jsonl}",
  'more-sets': 'more of those',
  choices: 'a home for blind trials, as choices/{skills/NAME/SKILL.md,loads.jsonl}',
  turns: 'labelled turns from public logs, as turns/*.jsonl',
};

/** The data folder that a benchmark or a training script was given. Without the parts it needs, it says so and exits. */
export function dataFolder(given: string | undefined, ...needs: (keyof typeof PARTS)[]): string {
  const missing = needs.filter((part) => !given || !existsSync(join(given, part)));
  if (given && missing.length === 0) return given;
  console.error(given ? `${given} lacks:` : 'Give the data folder as the first argument. It must hold:');
  for (const part of missing) console.error(`  ${part}/  ${PARTS[part]}`);
  console.error('docs/ranking.md, under "Data", says where each part comes from.');
  process.exit(2);
}
