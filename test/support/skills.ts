import type { Sandbox } from './sandbox.ts';

export function skillFile(description: string, header = '', body = 'Follow these steps.'): string {
  return `---\ndescription: ${description}\n${header && `${header}\n`}---\n${body}\n`;
}

/** Writes a plugin into the user's `skills/` folder, where the client loads it with no install. Returns its folder. */
export function pluginAmongSkills(w: Sandbox, name: string, manifest: object = {}): string {
  w.write(`~/.claude/skills/${name}/.claude-plugin/plugin.json`, { name, ...manifest });
  return `~/.claude/skills/${name}`;
}
