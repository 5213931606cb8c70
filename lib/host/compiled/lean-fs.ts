// Stands in for node:fs in the compiled prompt hook, where loading that module would add a third to the run.

/** The time that Bun gives a path with nothing there. */
const NEVER_MODIFIED = Bun.file('/dev/null/nothing').lastModified;

export function existsSync(path: string): boolean {
  return Bun.file(path).lastModified !== NEVER_MODIFIED;
}

/** For folders only. The hook's own working folder matters to nothing. */
export function realpathSync(path: string): string {
  process.chdir(path);
  return process.cwd();
}

export function readFileSync(path: string): Uint8Array {
  return require('node:fs').readFileSync(path);
}
