import { MOST_SCORED, POSTING, TERM } from '../index-format.ts';

/** A list cut to its `MOST_SCORED` heaviest postings, still in document order. */
export function heaviestOf(list: Uint32Array): Uint32Array {
  if (list.length <= TERM.postings + MOST_SCORED) return list;
  const postings = list.subarray(TERM.postings);
  const counts = new Uint32Array(2 ** (32 - POSTING.weightShift));
  for (let i = 0; i < postings.length; i++) (counts[(postings[i] as number) >>> POSTING.weightShift] as number)++;
  let lightest = counts.length - 1;
  let room = MOST_SCORED;
  for (; room > (counts[lightest] as number); lightest--) room -= counts[lightest] as number;

  const cut = list.slice(0, TERM.postings + MOST_SCORED);
  let next: number = TERM.postings;
  for (let i = 0; i < postings.length; i++) {
    const weight = (postings[i] as number) >>> POSTING.weightShift;
    if (weight > lightest || (weight === lightest && room-- > 0)) cut[next++] = postings[i] as number;
  }
  return cut;
}
