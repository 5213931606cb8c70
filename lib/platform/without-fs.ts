// For code that runs on every prompt. Loading node:fs would make the prompt hook a quarter slower.

/** The time that Bun gives a path with nothing there. */
const NEVER_MODIFIED = Bun.file('/dev/null/nothing').lastModified;

/** Whether a file or folder is there. */
export function exists(path: string): boolean {
  return Bun.file(path).lastModified !== NEVER_MODIFIED;
}

/**
 * A folder's path with its links resolved, or as given if it cannot be entered. It changes the working folder for a
 * moment, so it suits a process of our own and not the library.
 */
export function realFolder(path: string): string {
  const start = process.cwd();
  try {
    process.chdir(path);
    return process.cwd();
  } catch {
    return path;
  } finally {
    process.chdir(start);
  }
}
