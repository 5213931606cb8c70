import { dlopen } from 'bun:ffi';
import fs from 'node:fs';

const AT_FDCWD = -100;
/** RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS. */
const EXCHANGE = 2;

/** Exchanges two paths in one step. Node has no call for it, and not every system or disk can. */
function exchange(a: string, b: string): boolean {
  const [from, to] = [Buffer.from(`${a}\0`), Buffer.from(`${b}\0`)];
  try {
    if (process.platform === 'darwin') {
      const { symbols } = dlopen('libSystem.B.dylib', { renamex_np: { args: ['ptr', 'ptr', 'u32'], returns: 'i32' } });
      return symbols.renamex_np(from, to, EXCHANGE) === 0;
    }
    const { symbols } = dlopen('libc.so.6', {
      renameat2: { args: ['i32', 'ptr', 'i32', 'ptr', 'u32'], returns: 'i32' },
    });
    return symbols.renameat2(AT_FDCWD, from, AT_FDCWD, to, EXCHANGE) === 0;
  } catch {
    return false;
  }
}

/** Puts `staged` at `target`, so that a hook meets the old code or the new, never a mix. The old ends up by `staged`. */
export function swapIn(staged: string, target: string): void {
  const exists = fs.lstatSync(target, { throwIfNoEntry: false }) !== undefined;
  if (exists && exchange(staged, target)) return;
  if (exists) fs.renameSync(target, `${staged}.old`);
  try {
    fs.renameSync(staged, target);
  } catch (error) {
    if (exists) fs.renameSync(`${staged}.old`, target);
    throw error;
  }
}
