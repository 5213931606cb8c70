// Stands in for node:path in the compiled prompt hook. Paths that need no tidying never load the real module.

const UNTIDY = /^[^/]|\/\/|\/\.\.?(\/|$)|.\/$/;

const real = (): typeof import('node:path') => require('node:path');

export function join(...parts: string[]): string {
  const path = parts.join('/').slice(parts[0] === '/' ? 1 : 0);
  return !path || !parts[0] || UNTIDY.test(path) ? real().join(...parts) : path;
}

export function resolve(...parts: string[]): string {
  const path = parts.at(-1);
  return !path || UNTIDY.test(path) ? real().resolve(...parts) : path;
}

export function dirname(path: string): string {
  return !path || UNTIDY.test(path) ? real().dirname(path) : path.slice(0, path.lastIndexOf('/')) || '/';
}
