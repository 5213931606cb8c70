// The large parts of an index are files that never change and are named by their checksum, so projects share them.
import fs from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { writeAtomic } from '../../platform/files.ts';
import { mapFile } from '../../platform/map-file.ts';
import { digest } from '../../platform/paths.ts';
import { sharedPath } from './locations.ts';

export type SharedKind = 'model' | 'base' | 'paths';

/** The shared files of one index that is being built. */
export class SharedFiles {
  /** Those that the index uses, by name. */
  readonly used = new Set<string>();
  /** What a dry run would have saved. */
  private readonly unsaved = new Map<string, Uint8Array>();

  constructor(
    private readonly context: Context,
    private readonly dryRun: boolean,
  ) {}

  /** The names of the saved files of a kind. */
  saved(kind: SharedKind): string[] {
    const folder = sharedPath(this.context);
    return fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(`.${kind}`)) : [];
  }

  /** A file's bytes, unchecked. */
  peek(name: string): Uint8Array {
    return this.unsaved.get(name) ?? mapFile(sharedPath(this.context, name));
  }

  /** Uses a saved file, unless it is missing or damaged. */
  reuse(name: string): boolean {
    try {
      const bytes = this.peek(name);
      if (!name.startsWith(digest(bytes))) return false;
      this.used.add(name);
      return true;
    } catch {
      return false;
    }
  }

  /** Uses these bytes, and returns their name. They are saved at once, so that a large build need not hold them. */
  add(kind: SharedKind, bytes: Uint8Array): string {
    const name = `${digest(bytes)}.${kind}`;
    if (this.reuse(name)) return name;
    if (this.dryRun) this.unsaved.set(name, bytes);
    else writeAtomic(sharedPath(this.context, name), bytes, { permissions: 0o600 });
    this.used.add(name);
    return name;
  }
}
