import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { errorCode, RegistryError } from './errors.ts';

/** To Windows both slashes are one, and case makes no difference. */
const asWindowsSees = (path: string): string => path.toLowerCase().replaceAll('\\', '/');

export function isWithin(path: string, folder: string, separator: string = sep): boolean {
  if (separator !== '/') return isWithin(asWindowsSees(path), asWindowsSees(folder), '/');
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether a real path is among a project's files. Git's own folder is not, since git runs what it finds there. */
export function isInWorkingTree(path: string, project: string): boolean {
  return isWithin(path, project) && !path.slice(project.length).toLowerCase().split(sep).includes('.git');
}

/** Where a path leads once links are followed, whether or not its last parts exist yet. */
export function destinationOf(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || path === dirname(path)) throw error;
    if (fs.lstatSync(path, { throwIfNoEntry: false })) throw new RegistryError(`${path} is a broken link`);
    return join(destinationOf(dirname(path)), basename(path));
  }
}

/** Returns the path, unless a link takes it out of the boundary. A cloned project can hold any link. */
export function confine(path: string, boundary: string | undefined): string {
  if (boundary && !isWithin(destinationOf(path), boundary)) {
    throw new RegistryError(`${path} leads outside ${boundary}, so it is not used; replace the link with a real one`);
  }
  return path;
}

/** A relative path with `/` that cannot climb. */
export function isSafeKey(key: string, separator: string = sep): boolean {
  const parts = separator === '/' ? key.split('/') : asWindowsSees(key).split('/');
  // On Windows a colon names a drive, or a second stream of a file.
  if (separator !== '/' && key.includes(':')) return false;
  return !key.includes('\0') && parts.every((part) => !['', '.', '..', '.git'].includes(part));
}
