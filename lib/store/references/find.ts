import type { Reference } from './files.ts';

/** What Claude Code calls an agent that runs from the store. */
const storedType = (name: string): string => `agent-registry:${name}`;

/** A name that nobody means. A pattern that takes it is meant for agents in general. */
const ANY_AGENT = 'zq0';

function singlesOut(pattern: RegExp, name: string): boolean {
  const matches = pattern.test(name);
  return matches !== pattern.test(storedType(name)) || (matches && !pattern.test(ANY_AGENT));
}

/** Returns a look-up of the references that would no longer treat an agent the same once it is moved. */
export function referenceFinder(references: Reference[]): (name: string) => Reference[] {
  const byTarget = Map.groupBy(references, ({ target }) => target);
  const patterns = references.filter(({ target }) => target instanceof RegExp);
  return (name) => [
    ...(byTarget.get(name) ?? []),
    ...patterns.filter(({ target }) => singlesOut(target as RegExp, name)),
  ];
}

export function describeReference({ field, path }: Reference): string {
  return `${field} in ${path} names it`;
}
