import { type Stats, statSync } from 'node:fs';

/** 0 for a path that is missing. The change time also catches an edit that keeps size and modification time. */
export function signatureOf(stats: Stats | undefined): number {
  return stats ? stats.ctimeMs + stats.mtimeMs / 7 + stats.size * 31 + (stats.ino % 1_000_003) : 0;
}

export function statOrMissing(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Every path that a result rests on, as it was just before it was read. */
export class Fingerprint {
  readonly signatures = new Map<string, number>();

  add(path: string): Stats | undefined {
    const stats = statOrMissing(path);
    this.signatures.set(path, signatureOf(stats));
    return stats;
  }
}
