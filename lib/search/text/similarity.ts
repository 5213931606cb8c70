/** Descriptions with this share of their terms in common say the same. */
export const LEAST_SIMILARITY = 0.8;

/** The share of two sets' members that both have. */
export function jaccard<Member>(a: Set<Member>, b: Set<Member>): number {
  let shared = 0;
  for (const member of a) if (b.has(member)) shared++;
  return shared / (a.size + b.size - shared) || 0;
}
