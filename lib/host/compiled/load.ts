// Part of every prompt and look-up, so it imports nothing: loading node:fs alone takes longer than ranking does.

export type Program = 'prompt-hook' | 'session-hook' | 'lookup';

/** The files that a compiled program was made from and into, each with its `fingerprint`. */
export type Fingerprints = Record<string, string>;

export function fingerprint(path: string): string {
  const file = Bun.file(path);
  return `${file.lastModified} ${file.size}`;
}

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
    const files = Object.entries(JSON.parse(new TextDecoder().decode(bytes)) as Fingerprints);
    return files.length > 0 && files.every(([path, then]) => fingerprint(path) === then);
  } catch {
    return false;
  }
}

/** A program as bytecode, which spares Bun reading and translating its source. Undefined when there is no current one. */
export function loadCompiled(program: Program): { main(argv: string[]): Promise<never> } | undefined {
  const folder = compiledDir(process.env);
  try {
    return folder && isCurrent(folder, program) ? require(`${folder}/${program}.cjs`) : undefined;
  } catch {
    return undefined;
  }
}
