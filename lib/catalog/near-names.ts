const MOST_NAMES = 5;
const LEAST_LIKENESS = 0.4;

/** The pairs of neighbouring letters, with the text's two ends. */
function pairsOf(text: string): Set<string> {
  const padded = ` ${text.slice(0, 200).toLowerCase().normalize('NFC')} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** The few items with a name that is most like `name`, best first. Likeness is the share of letter pairs in common. */
export function nearest<T>(name: string, items: T[], namesOf: (item: T) => string[]): T[] {
  const wanted = pairsOf(name);
  const likeness = (text: string): number => {
    const pairs = [...pairsOf(text)];
    return (2 * pairs.filter((pair) => wanted.has(pair)).length) / (pairs.length + wanted.size);
  };
  return items
    .map((item) => ({ item, score: Math.max(...namesOf(item).map(likeness)) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_NAMES)
    .map(({ item }) => item);
}
