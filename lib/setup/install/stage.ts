import fs from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../../package.json';
import { asShipped, filesBelow, makeExecutable, RECEIPT } from '../../clients/installs.ts';
import { contentHash } from '../../platform/paths.ts';

/** The skill runs from source, so it has no use for the built library. */
const SHIPPED = [
  ...manifest.files.filter((path) => path !== 'dist'),
  'package.json',
  'package-lock.json',
  'README.md',
  'LICENSE',
];

function shippedFiles(source: string): string[] {
  // An installed copy may have its manifest under another name.
  return SHIPPED.flatMap((path) => [path, `${path}.off`]).flatMap((path) => {
    const stats = fs.statSync(join(source, path), { throwIfNoEntry: false });
    return stats?.isDirectory() ? filesBelow(source, path) : stats ? path : [];
  });
}

/** Copies the product, and nothing else of the checkout, to a new folder. Git ignores its packages, or all of it. */
export function stageCode(source: string, target: string, isIgnored: boolean): void {
  const copies = [
    ...shippedFiles(source).map((file) => asShipped(file, fs.readFileSync(join(source, file)))),
    { file: '.gitignore', bytes: isIgnored ? '*\n' : 'node_modules/\n' },
    // A config folder may be kept in git, which must not change the scripts' line ends.
    { file: '.gitattributes', bytes: '* -text\n' },
  ];
  for (const { file, bytes } of copies) {
    fs.mkdirSync(dirname(join(target, file)), { recursive: true });
    fs.writeFileSync(join(target, file), bytes);
  }
  makeExecutable(target);
  const files = Object.fromEntries(copies.map(({ file, bytes }) => [file, contentHash(bytes)]).sort());
  fs.writeFileSync(join(target, RECEIPT), `${JSON.stringify({ version: 1, files }, null, 2)}\n`);
}
