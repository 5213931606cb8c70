import { expect, test } from 'bun:test';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './support/sandbox.ts';

const LIB = path.join(ROOT, 'lib');
/** Lowest first. A folder may import from itself and from those before it. */
const LAYERS = [
  ['platform'],
  ['catalog'],
  ['search'],
  ['sources'],
  ['store'],
  ['governance'],
  ['conversation'],
  ['clients', 'setup'],
  ['api'],
  ['commands'],
];

const files = [...new Bun.Glob('**/*.ts').scanSync(LIB)].sort();
/** Type imports and imports on demand count too. */
const importsOf = (file) =>
  [...fs.readFileSync(path.join(LIB, file), 'utf8').matchAll(/(?:from |import\(|require\()'(\.[^']+\.ts)'/g)].map(
    ([, target]) => path.join(path.dirname(file), target),
  );
const graph = new Map(files.map((file) => [file, importsOf(file)]));
const layerOf = (file) =>
  file.includes('/') ? LAYERS.findIndex((layer) => layer.includes(file.split('/')[0])) : LAYERS.length;

test('imports run one way, down from the commands', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  const edges = [...graph].flatMap(([file, targets]) => targets.map((target) => [file, target]));
  expect(edges.length).toBeGreaterThan(files.length);
  expect(edges.filter(([file, target]) => layerOf(target) > layerOf(file))).toEqual([]);
});

test('no file imports itself through others', () => {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (trail.includes(file) || done.has(file)) return;
    for (const target of graph.get(file) ?? []) visit(target, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});

test('no folder but commands/ holds more than 20 files', () => {
  const folders = [...Map.groupBy(files, path.dirname)].filter(([folder]) => folder !== 'commands');
  expect(folders.filter(([, group]) => group.length > 20).map(([folder]) => folder)).toEqual([]);
});
