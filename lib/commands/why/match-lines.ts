import type { TermMatch } from '../../search/types.ts';

/** A share below this prints as 0.00. */
const LEAST_SHOWN = 0.005;

/** One line for each field, with the words that counted there and their shares of the relevance. */
export function matchLines(matches: TermMatch[]): string[] {
  const shown = matches.filter(({ weight }) => weight >= LEAST_SHOWN);
  return [...Map.groupBy(shown, ({ field }) => field)].map(([field, own]) => {
    const words = own.map(({ word, via, weight }) => `${word}${via ? ` (via ${via})` : ''} ${weight.toFixed(2)}`);
    return `${field}: ${words.join(', ')}`;
  });
}
