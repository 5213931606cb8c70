import { closestMatch } from 'leven';

const plain = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

/** The known name that `written` is probably a misspelling of. Short names allow one wrong letter, and others two. */
export function correctSpelling(written: string, known: readonly string[]): string | undefined {
  const [target, candidates] = [plain(written), known.map(plain)];
  const sorted = (name: string): string => [...name].sort().join('');
  const isSwap = (name: string): boolean => name[0] === target[0] && sorted(name) === sorted(target);
  const match = closestMatch(target, candidates, { maxDistance: target.length > 6 ? 2 : 1 }) ?? candidates.find(isSwap);
  return match === undefined ? undefined : known[candidates.indexOf(match)];
}
