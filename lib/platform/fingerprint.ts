import { statSync } from 'node:fs';

/** What we use of Node's `Stats`. The library's declarations reach this file, and must not need Node's types. */
export interface Stats {
  ctimeMs: number;
  mtimeMs: number;
  size: number;
  mode: number;
  dev: number;
  ino: number;
  nlink: number;
  isFile(): boolean;
  isDirectory(): boolean;
  isCharacterDevice(): boolean;
}

/** 0 for a path that is missing. The change time also catches an edit that keeps size and modification time. */
export function signatureOf(stats: Stats | undefined): number {
  return stats ? stats.ctimeMs + stats.mtimeMs / 7 + stats.size * 31 + (stats.ino % 1_000_003) : 0;
}

const MAY_BE_MISSING = { throwIfNoEntry: false, bigint: false } as const;

/** Claude Code's sandbox mounts `/dev/null` over paths that are missing, so a device counts as missing too. */
export function statOrMissing(path: string): Stats | undefined {
  try {
    const stats = statSync(path, MAY_BE_MISSING);
    return stats?.isCharacterDevice() ? undefined : stats;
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

  /** Runs a write of our own that changes these paths. One that someone else has changed meanwhile stays outdated. */
  updateAfter(paths: string[], write: () => void): void {
    const intact = paths.filter((path) => (this.signatures.get(path) ?? 0) === signatureOf(statOrMissing(path)));
    write();
    for (const path of intact) this.add(path);
  }
}
