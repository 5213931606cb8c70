const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const withoutSystem = (key: string, value: unknown) => (key === 'system' ? undefined : value);
const brief = (value: unknown): string => String(JSON.stringify(value, withoutSystem)).slice(0, 240);

/** Two long texts, from shortly before the place where they part. */
function fromParting(a: string, b: string): string[] {
  let at = 0;
  while (a[at] === b[at]) at++;
  return [a, b].map((text) => text.slice(Math.max(0, at - 40)));
}

/** One line for each place where two values differ. The usual diff would print whole system prompts around each. */
export function differences(path: string, actual: unknown, expected: unknown): string[] {
  if (Bun.deepEquals(actual, expected)) return [];
  if (isObject(actual) && isObject(expected) && actual.length === expected.length)
    return Object.keys({ ...expected, ...actual }).flatMap((key) =>
      differences(`${path}.${key}`, actual[key], expected[key]),
    );
  const areTexts = typeof actual === 'string' && typeof expected === 'string';
  const [got, wanted] = areTexts ? fromParting(actual, expected) : [actual, expected];
  return [`${path} is ${brief(got)}, not ${brief(wanted)}`];
}
