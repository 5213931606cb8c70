import type { Place } from '../sources/place.ts';

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** How to run the CLI from any folder, whatever PATH holds. */
export function cliCommand({ packageRoot }: Pick<Place, 'packageRoot'>): string {
  return shellQuote(`${packageRoot}/bin/agent-registry`);
}
