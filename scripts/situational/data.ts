import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { splitDescription } from '../../lib/catalog/description.ts';
import { readSkill } from '../../lib/clients/claude/files/skill.ts';

export interface Item {
  /** `collection/name`, by which a label refers to it. */
  key: string;
  collection: string;
  name: string;
  /** Without example dialogues. */
  description: string;
}

const FILES = [
  'agents/*/**/*.md',
  '{sets,more-sets}/*/agents/*.md',
  'skills/*/*/skills/*/SKILL.md',
  'skills/*/*/commands/*.md',
];

/** Every agent, skill and command of the data folder, but for `choices/`. The first of two namesakes counts. */
export function readItems(data: string): Map<string, Item> {
  const items = new Map<string, Item>();
  for (const path of FILES.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(data)].sort())) {
    const collection = path.split('/')[1] as string;
    const name = path.endsWith('/SKILL.md') ? basename(dirname(path)) : basename(path).replace(/(\.agent)?\.md$/, '');
    const key = `${collection}/${name}`;
    if (items.has(key)) continue;
    const { purpose } = splitDescription(readSkill(fs.readFileSync(join(data, path)), name).description);
    items.set(key, { key, collection, name, description: purpose });
  }
  return items;
}
