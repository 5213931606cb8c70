/** A failure that the user can act on. Its message names the file, the cause and, where there is one, the remedy. */
export class RegistryError extends Error {
  override name = 'RegistryError';
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EDQUOT: 'the disk quota is used up',
  EISDIR: 'it is a folder',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'the name is too long',
  ENOENT: 'it does not exist',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a part of the path is not a folder',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
};

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** The cause of a failure in plain words, without the path. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** A failure as one sentence, with the path where the system gave one. */
export function describeError(error: unknown): string {
  const path = (error as { path?: unknown } | null)?.path;
  return typeof path === 'string' ? `${path}: ${causeOf(error)}` : causeOf(error);
}
