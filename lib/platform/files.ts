import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from './errors.ts';

export interface WriteOptions {
  permissions?: number;
  /** Wait for the disk. For bytes that are about to be the only copy. */
  durable?: boolean;
}

/** One name per folder: writers hold the lock, and the next write clears what a killed one left. */
export function scratchBeside(path: string): string {
  return join(dirname(path), '.agent-registry.tmp');
}

/** Waits until a file's or a folder's content is on the disk. */
export function flush(path: string): void {
  const fd = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(fd);
  } catch (error) {
    // Some file systems cannot flush a folder.
    if (!['EINVAL', 'ENOTSUP', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    fs.closeSync(fd);
  }
}

export function removeFile(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** Removes the folders between `root` and one of its files, as far as they are empty. */
export function removeEmptyFolders(root: string, file: string): void {
  try {
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) fs.rmdirSync(join(root, folder));
  } catch {
    // The folder is in use, and so are those above it.
  }
}

/** Writes the bytes beside `path`, then has `publish` put them in place. */
export function stage(
  path: string,
  data: Uint8Array | string,
  options: WriteOptions,
  publish: (staged: string) => void,
): void {
  const staged = scratchBeside(path);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    if (fs.lstatSync(staged, { throwIfNoEntry: false })) removeFile(staged);
    fs.writeFileSync(staged, data, { flag: 'wx', mode: options.permissions });
    if (options.durable) flush(staged);
    publish(staged);
    if (options.durable) flush(dirname(path));
  } catch (error) {
    try {
      fs.unlinkSync(staged);
    } catch {
      // The first fault is the one to report, and the next write clears what is left.
    }
    throw Object.assign(error as Error, { path });
  }
}

/** A reader sees the old file or the new. A link at `path` is replaced, never followed. */
export function writeAtomic(path: string, data: Uint8Array | string, options: WriteOptions = {}): void {
  stage(path, data, options, (staged) => fs.renameSync(staged, path));
}

/** The bytes of a regular file, or undefined when none is there. */
export function readIfFile(path: string): Buffer | undefined {
  try {
    return fs.statSync(path).isFile() ? fs.readFileSync(path) : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Leaves a file that already says this untouched, so that its time and its line in `git status` stay. */
export function writeIfChanged(path: string, text: string, options: WriteOptions = {}): void {
  const [saved, bytes] = [readIfFile(path), Buffer.from(text)];
  const isSame = saved?.includes('\r') ? saved.toString().replaceAll('\r\n', '\n') === text : saved?.equals(bytes);
  if (!isSame) writeAtomic(path, bytes, options);
}

/** Whether files can be made in a folder, which need not exist yet. */
export function canWrite(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch (error) {
    return errorCode(error) === 'ENOENT' && folder !== dirname(folder) && canWrite(dirname(folder));
  }
}
