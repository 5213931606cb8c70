import type { Context } from './context.ts';

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** How to run the CLI from any folder, whatever PATH holds. */
export function cliCommand({ packageRoot }: Pick<Context, 'packageRoot'>): string {
  return shellQuote(`${packageRoot}/bin/agent-registry`);
}

/** The bare name, unless our folder's path is one that Claude Code does not put on PATH. */
export function shortCommand(context: Pick<Context, 'packageRoot'>): string {
  return /['"$:\\]/.test(context.packageRoot) ? cliCommand(context) : 'agent-registry';
}
