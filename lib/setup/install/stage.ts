import fs from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json';
import { contentHash } from '../../platform/paths.ts';
import { RECEIPT } from './locations.ts';

/** The skill runs from source, so it has no use for the built library. */
const SHIPPED = [
  ...manifest.files.filter((path) => path !== 'dist'),
  'package.json',
  'package-lock.json',
  'README.md',
  'LICENSE',
];
export const EXECUTABLES = ['install.sh', 'bin/agent-registry'];

/** The files below a folder that are not dependencies, relative to it. Links count as files. */
export function filesBelow(root: string, folder = ''): string[] {
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? (entry.name === 'node_modules' ? [] : filesBelow(root, path)) : path;
  });
}

/** Skill managers and archives often drop the executable bit. */
export function makeExecutable(root: string): void {
  for (const file of EXECUTABLES) fs.chmodSync(join(root, file), 0o755);
}

/** Copies the product, and nothing else of the checkout, to a new folder. Git ignores its packages, or all of it. */
export function stageCode(source: string, target: string, isIgnored: boolean): void {
  for (const path of SHIPPED.filter((item) => fs.existsSync(join(source, item)))) {
    fs.cpSync(join(source, path), join(target, path), { recursive: true, dereference: true });
  }
  fs.writeFileSync(join(target, '.gitignore'), isIgnored ? '*\n' : 'node_modules/\n');
  makeExecutable(target);
  const files = Object.fromEntries(
    filesBelow(target)
      .sort()
      .map((file) => [file, contentHash(fs.readFileSync(join(target, file)))]),
  );
  fs.writeFileSync(join(target, RECEIPT), `${JSON.stringify({ version: 1, files }, null, 2)}\n`);
}
