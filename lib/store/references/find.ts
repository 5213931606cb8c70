import type { Reference } from './files.ts';

/** What Claude Code calls an agent that runs from the store. */
const storedType = (name: string): string => `agent-registry:${name}`;

/** A name that nobody means. A pattern that takes it is meant for agents in general. */
const ANY_AGENT = 'zq0';

function singlesOut(pattern: RegExp, name: string): boolean {
  const matches = pattern.test(name);
  return matches !== pattern.test(storedType(name)) || (matches && !pattern.test(ANY_AGENT));
}

/** An ordinary pattern takes microseconds. One that backtracks, such as `(\w+-?)*:`, takes up to a second a name. */
const SLOW_MS = 20;

/** Once a pattern proves too slow to try on every agent, it counts as naming all the rest: a copy is always safe. */
function tester(pattern: RegExp): (name: string) => boolean {
  let isSlow = false;
  const timed = (name: string): { result: boolean; ms: number } => {
    const began = performance.now();
    return { result: singlesOut(pattern, name), ms: performance.now() - began };
  };
  return (name) => {
    if (isSlow) return true;
    const { result, ms } = timed(name);
    // A busy machine can stall any one try, so it takes three.
    isSlow = ms > SLOW_MS && timed(name).ms > SLOW_MS && timed(name).ms > SLOW_MS;
    return result || isSlow;
  };
}

/** Returns a look-up of the references that would no longer treat an agent the same once it is moved. */
export function referenceFinder(references: Reference[]): (name: string) => Reference[] {
  const byTarget = Map.groupBy(references, ({ target }) => target);
  const patterns = references.flatMap((reference) =>
    reference.target instanceof RegExp ? { reference, test: tester(reference.target) } : [],
  );
  return (name) => [
    ...(byTarget.get(name) ?? []),
    ...patterns.filter(({ test }) => test(name)).map(({ reference }) => reference),
  ];
}

export function describeReference({ field, path }: Reference): string {
  return `${field} in ${path} names it`;
}
