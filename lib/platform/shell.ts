// Commands as a person or a model types them. The mod imports this too, so it uses no Bun or Node API.

/** By its drive letter or server name. */
export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

/**
 * One word of a command. A Windows path gets forward slashes and double quotes, which cmd, PowerShell and Git Bash all
 * read alike. One that they would expand is quoted for PowerShell.
 */
export function shellQuote(word: string): string {
  if (!isWindowsPath(word)) return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const path = word.replaceAll('\\', '/');
  if (/^[\w:./-]+$/.test(path)) return path;
  return /[$`%!"]/.test(path) ? `'${path.replaceAll("'", "''")}'` : `"${path}"`;
}

/** How to run the CLI from any folder, whatever PATH holds. Windows adds the `.cmd` itself. */
export function cliCommand({ packageRoot }: { packageRoot: string }): string {
  return shellQuote(`${packageRoot}/bin/agent-registry`);
}

/** The bare name, unless our folder's path is one that the client does not put on PATH. */
export function shortCommand(context: { packageRoot: string }): string {
  const isPlain = !(isWindowsPath(context.packageRoot) ? /['"$;]/ : /['"$:\\]/).test(context.packageRoot);
  return isPlain ? 'agent-registry' : cliCommand(context);
}

/** How to run the installer of the copy in a folder. */
export function installCommand(root: string): string {
  return isWindowsPath(root)
    ? `node ${shellQuote(`${root}/bin/install.js`)}`
    : `bash ${shellQuote(`${root}/install.sh`)}`;
}

/** What an incomplete copy tells its user. The fault continues "Agent Registry …". */
export function incomplete(root: string, fault = 'finds no Bun that runs'): string {
  return `Agent Registry ${fault}, so it suggests and hides nothing. To complete the set-up, run: ${installCommand(root)} --here`;
}
