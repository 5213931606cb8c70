/** A glob's `*` stops at a slash, which means nothing special in a name. */
const withoutSlashes = (text: string): string => text.replaceAll('/', '\x1f');

/** Whether a name fits a pattern in which `*` is any run of characters, `?` is any one, and the rest is literal. */
export function fitsWildcard(pattern: string, name: string): boolean {
  return new Bun.Glob(withoutSlashes(pattern).replace(/[[\]{}!\\]/g, '\\$&')).match(withoutSlashes(name));
}
