import fs from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Sandbox, tree } from './sandbox.ts';

/**
 * Copies a folder of test/fixtures into a sandbox. In a fixture, a name that began with "." begins with "dot-", and
 * the home folder's path reads /home/user.
 */
export function unpack(w: Sandbox, fixture: string, target: string): void {
  const root = join(ROOT, 'test/fixtures', fixture);
  for (const path of Object.keys(tree(root))) {
    const text = fs.readFileSync(join(root, path), 'utf8').replaceAll('/home/user', w.home);
    w.write(`${target}/${path.replaceAll('dot-', '.')}`, text);
  }
}
