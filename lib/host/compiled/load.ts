// Part of every prompt and look-up, so it imports nothing: loading node:fs alone takes longer than ranking does.

export type Program = 'prompt-hook' | 'session-hook' | 'lookup';

/** The files that a compiled program was made from and into, each with its `fingerprint`. */
export type Fingerprints = Record<string, number>;

export const fingerprint = (path: string): number => Bun.file(path).lastModified;

/** Where this install's programs are kept, in the user's home. Bytecode suits one version of Bun only. */
export function compiledDir(env: Record<string, string | undefined>): string | undefined {
  const config = env.CLAUDE_CONFIG_DIR || (env.HOME && `${env.HOME}/.claude`);
  if (!config?.startsWith('/')) return undefined;
  return `${config}/agent-registry/cache/v1/code/${Bun.hash(import.meta.dir + Bun.version).toString(16)}`;
}

/** Whether the program in a folder is whole, and its source unchanged. */
export function isCurrent(folder: string, program: Program): boolean {
  try {
    const bytes = Bun.mmap(`${folder}/${program}.json`, { shared: false });
    const files: Fingerprints = JSON.parse(new TextDecoder().decode(bytes));
    for (const path in files) if (fingerprint(path) !== files[path]) return false;
    return `${folder}/${program}.cjs` in files;
  } catch {
    return false;
  }
}

/** A program as bytecode, which spares Bun reading and translating its source. Undefined when there is no current one. */
export function loadCompiled(program: Program): { main(argv: string[]): Promise<never> } | undefined {
  const folder = compiledDir(process.env);
  try {
    const loaded = folder && isCurrent(folder, program) && require(`${folder}/${program}.cjs`);
    return loaded?.main ? loaded : undefined;
  } catch {
    return undefined;
  }
}
