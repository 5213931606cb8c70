import { RegistryError } from './errors.ts';
import { asObject } from './json.ts';

/** Refuses a file that a later release wrote. */
export function refuseNewer(path: string, data: unknown, supported: number): void {
  const version = Number(asObject(data).version);
  if (!(version > supported)) return;
  throw new RegistryError(
    `${path} has format version ${version}, which is newer than this release reads (${supported}). ` +
      'It was left as it is; upgrade Agent Registry to use it.',
  );
}
