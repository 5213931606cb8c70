import fs from 'node:fs';
import { join } from 'node:path';
import { parseAgent } from '../lib/clients/parse.ts';
import { draw, randomFrom } from '../scripts/train/registries.ts';

export interface AgentFile {
  key: string;
  text: string;
}

/** The files below a folder that Claude Code lists, one for each name, in a seeded order. */
export function readFleet(folder: string): AgentFile[] {
  const byName = new Map<string, AgentFile>();
  for (const key of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const bytes = key.endsWith('.md') ? fs.readFileSync(join(folder, key)) : undefined;
    const result = bytes && parseAgent(bytes, key);
    if (result?.ok && !result.agent.clientDrops) byName.set(result.agent.name, { key, text: String(bytes) });
  }
  return draw([...byName.values()], byName.size, randomFrom(1));
}

/** Writes `size` agents. Past the end of the list they repeat, under numbered names. */
export function writeFleet(files: AgentFile[], size: number, folder: string): void {
  for (let n = 0; n < size; n++) {
    const { key, text } = files[n % files.length] as AgentFile;
    const round = Math.floor(n / files.length);
    const path = join(folder, round ? key.replace(/\.md$/, `-${round}.md`) : key);
    fs.mkdirSync(join(path, '..'), { recursive: true });
    fs.writeFileSync(path, round ? text.replace(/^name: *(["']?)/m, `name: $1n${round}-`) : text);
  }
}

/** Writes the first `size` files again as skills. */
export function writeSkills(files: AgentFile[], size: number, folder: string): void {
  for (const [n, { text }] of files.slice(0, size).entries()) {
    fs.mkdirSync(join(folder, `skill-${n}`), { recursive: true });
    fs.writeFileSync(join(folder, `skill-${n}/SKILL.md`), text.replace(/^name:.*\n/m, ''));
  }
}
