// Part of every prompt, so it does without node:fs, which takes longer to load than ranking does.
import { configDir } from '../config-dir.ts';
import { mapFile } from '../map-file.ts';

export type Program = 'prompt-hook' | 'session-hook' | 'lookup' | 'other-client';

/** What a program was compiled from and into. */
export interface Origin {
  /** Each source and output file, with its `fileState`. */
  files: Record<string, number>;
  /** The install's package.json, and its `changeTime`. */
  manifest: [path: string, changed: number];
}

/** Moves when a file is edited. */
export function fileState(path: string): number {
  const file = Bun.file(path);
  return file.lastModified + file.size;
}

/**
 * Moves when a file is unpacked again, even with its old date, as from npm's tarballs. It is too slow to ask of every
 * source file, and an upgrade always replaces package.json.
 */
export const changeTime = async (path: string): Promise<number> => (await Bun.file(path).stat()).ctimeMs;

/** Where this install's programs are kept, in the user's home. Bytecode suits one build of Bun only. */
export function compiledDir(env: Record<string, string | undefined>): string | undefined {
  const config = configDir(env);
  const key = Bun.hash(import.meta.dir + Bun.revision + (env.NODE_PATH ?? '')).toString(16);
  return /^([\\/]|\w:)/.test(config) ? `${config}/agent-registry/cache/v1/code/${key}` : undefined;
}

/** Whether the program in a folder is whole, and its source unchanged. */
export async function isCurrent(folder: string, program: Program): Promise<boolean> {
  try {
    const bytes = mapFile(`${folder}/${program}.json`);
    const { files, manifest }: Origin = JSON.parse(new TextDecoder().decode(bytes));
    const changed = changeTime(manifest[0]);
    const isUnedited = Object.keys(files).every((path) => fileState(path) === files[path]);
    return (await changed) === manifest[1] && isUnedited && `${folder}/${program}.cjs` in files;
  } catch {
    return false;
  }
}

/** A program as bytecode, which spares Bun reading and translating its source. Undefined when there is no current one. */
export async function loadCompiled(program: Program): Promise<{ main(argv: string[]): Promise<never> } | undefined> {
  const folder = compiledDir(process.env);
  try {
    const loaded = folder && (await isCurrent(folder, program)) && require(`${folder}/${program}.cjs`);
    return loaded?.main ? loaded : undefined;
  } catch {
    return undefined;
  }
}
