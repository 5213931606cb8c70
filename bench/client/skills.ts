import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { draw, randomFrom } from '../../scripts/train/registries.ts';
import type { Sandbox } from '../../test/support/sandbox.ts';

export type Layout = 'folders' | 'plugins';

/** Installs `size` skills for the user, in a seeded order. Past the end of the data they repeat, under numbered names. */
export function writeSkills(data: string, size: number, layout: Layout, sandbox: Sandbox): void {
  const keys = [...new Bun.Glob('*/*/skills/*/SKILL.md').scanSync(join(data, 'skills'))].sort();
  const unique = [...new Map(keys.map((key) => [basename(dirname(key)), key])).values()];
  const drawn = draw(unique, unique.length, randomFrom(1));
  for (let n = 0; n < size; n++) {
    const key = drawn[n % drawn.length] as string;
    const [, plugin, , folder] = key.split('/');
    const name = n < drawn.length ? folder : `${folder}-${Math.floor(n / drawn.length)}`;
    const text = fs.readFileSync(join(data, 'skills', key), 'utf8').replace(/^name: .*/m, `name: ${name}`);
    // The client loads a folder of `skills/` that has a manifest as a plugin.
    if (layout === 'plugins') sandbox.write(`~/.claude/skills/${plugin}/.claude-plugin/plugin.json`, { name: plugin });
    sandbox.write(`~/.claude/skills/${layout === 'plugins' ? `${plugin}/skills/` : ''}${name}/SKILL.md`, text);
  }
}
