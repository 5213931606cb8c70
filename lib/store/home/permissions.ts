import { dirname } from 'node:path';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import type { Content } from './content.ts';

/** A file's mode, less the access that its folders deny. Those that also lie above `destination` guard both places. */
export function reachablePermissions(path: string, destination: string): number {
  const real = realOrSelf(path);
  let permissions = statOrMissing(real)?.mode ?? 0o600;
  for (
    let folder = dirname(real);
    !isWithin(destination, folder) && folder !== dirname(folder);
    folder = dirname(folder)
  ) {
    const mode = statOrMissing(folder)?.mode ?? 0;
    if (!(mode & 0o010)) permissions &= ~0o070;
    if (!(mode & 0o001)) permissions &= ~0o007;
  }
  return (permissions & 0o666) | 0o600;
}

/** The mode for a copy at `destination`: as private as its original, and never executable. */
export function copyPermissions(content: Content, destination: string): number {
  const path = content.permissions === undefined ? undefined : content.path;
  return path ? reachablePermissions(path, destination) : ((content.permissions ?? 0o600) & 0o666) | 0o600;
}
