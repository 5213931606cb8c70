import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readSkill } from '../../lib/clients/claude/files/skill.ts';

export interface Example {
  /** From 0, about a subject, to 3, says when to act in much of ordinary work. docs/working-set.md defines each. */
  grade: number;
  /** The collection that it is from. No two of those used for training have the same author. */
  source: string;
  name: string;
  description: string;
}

/** The source of the examples that were written for training. */
export const WRITTEN = 'written';

const FILES = [
  'agents/*/**/*.md',
  '{sets,more-sets}/*/agents/*.md',
  'skills/*/*/skills/*/SKILL.md',
  'skills/*/*/commands/*.md',
  'choices/skills/*/SKILL.md',
];

const rowsOf = (file: string): string[][] =>
  fs
    .readFileSync(join(import.meta.dir, file), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'));

/** The data's files by `collection/name`. The first of two namesakes counts. */
function pathsIn(data: string): Map<string, string> {
  const paths = FILES.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(data)].sort());
  const keyOf = (path: string): string => {
    const [top, collection] = path.split('/');
    const name = path.endsWith('/SKILL.md') ? basename(dirname(path)) : basename(path).replace(/(\.agent)?\.md$/, '');
    return `${top === 'choices' ? top : collection}/${name}`;
  };
  return new Map(paths.reverse().map((path) => [keyOf(path), join(data, path)]));
}

/** A file of labels holds only grades and keys. The text is read from the data folder. */
export function readLabelled(data: string, file: string): Example[] {
  const paths = pathsIn(data);
  return rowsOf(file).map(([grade, key = '']) => {
    const path = paths.get(key);
    if (!path) throw new Error(`${file} labels ${key}, which is not in ${data}. Give the folder of the public data.`);
    const [source = '', name = ''] = key.split('/');
    return { grade: Number(grade), source, name, description: readSkill(fs.readFileSync(path), name).description };
  });
}

export function readWritten(): Example[] {
  return rowsOf('examples.tsv').map(([grade, name = '', description = '']) => ({
    grade: Number(grade),
    source: WRITTEN,
    name,
    description,
  }));
}
