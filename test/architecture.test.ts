import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS } from '../lib/clients/clients.ts';
import { ROOT } from './support/sandbox.ts';

const LIB = path.join(ROOT, 'lib');
/** Lowest first. A file may import from its own layer and from those before it. */
const LAYERS = [
  'platform',
  'catalog',
  'search',
  'readers',
  'store',
  'governance',
  'conversation',
  'entry points',
  'setup',
  'api',
  'commands',
];
/** The parts of clients/ that a client or the installer starts. The rest only reads files, for the store. */
const ENTRY_POINT = /^clients\/(plugin\/|(setups|installs|client-setup)\.ts|\w+\/(hooks|mod|bridge|setup)\b)/;

const files = [...new Bun.Glob('**/*.ts').scanSync(LIB)].sort();
/** Type imports and imports on demand count too. */
const importsOf = (file) =>
  [...fs.readFileSync(path.join(LIB, file), 'utf8').matchAll(/(?:from |import\(|require\()'(\.[^']+\.ts)'/g)].map(
    ([, target]) => path.join(path.dirname(file), target),
  );
const graph = new Map(files.map((file) => [file, importsOf(file)]));
function layerOf(file) {
  if (!file.includes('/')) return LAYERS.length;
  if (!file.startsWith('clients/')) return LAYERS.indexOf(file.split('/')[0]);
  return LAYERS.indexOf(ENTRY_POINT.test(file) ? 'entry points' : 'readers');
}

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

describe('nothing outside clients/ names a client', () => {
  // A short id, such as `pi`, is also a part of many words.
  const NAME = new RegExp(
    CLIENTS.map(({ id }) => (id.length > 3 ? id : `(?<![\\w.])${id}\\b|\\.${id}/`)).join('|'),
    'i',
  );
  /** Our homes lie in Claude Code's folders, whichever client is in use. The second file finds them before Bun runs. */
  const HOME_FINDERS = ['platform/config-dir.ts', 'platform/find-bun.js'];
  /** A key that people write in agent files. */
  const FIELD = 'omitClaudeMd';
  /** Comments may say which client a rule comes from. Code, imports and messages may not. */
  const naming = (text) =>
    text
      .replace(/^\s*\/\*[\s\S]*?\*\/|(^|\s)\/\/ .*/gm, '')
      .split('\n')
      .filter((line) => NAME.test(line.replace(FIELD, '')));

  test('the check tells code from comments', () => {
    const code = ["import './clients/codex/x.ts';", 'env.CLAUDE_PID;', "say('Restart pi');", "join('.pi/agent');"];
    expect(naming([...code, '/** Claude Code\n */', 'api(Math.PI); // OpenCode'].join('\n'))).toEqual(code);
  });

  test('in lib/', () => {
    const outside = [...new Bun.Glob('**/*.{ts,js}').scanSync(LIB)].filter((file) => !file.startsWith('clients/'));
    const found = outside.flatMap((file) =>
      HOME_FINDERS.includes(file)
        ? []
        : naming(fs.readFileSync(path.join(LIB, file), 'utf8')).map((line) => `${file}: ${line.trim()}`),
    );
    expect(found).toEqual([]);
  });
});
