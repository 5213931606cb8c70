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
export function copyPermissions({ path, permissions }: Content, destination: string, userHome: string): number {
  if (path === undefined || permissions === undefined) return ((permissions ?? 0o600) & 0o666) | 0o600;
  // A file in the user's home got its mode in this way, and the closed folder round it says nothing of the original.
  return reachablePermissions(path, isWithin(path, userHome) ? realOrSelf(path) : destination);
}
