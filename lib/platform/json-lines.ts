import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Appends records as JSON lines in one write, which needs no lock. The leading newline ends a line cut short. */
export function appendLines(path: string, records: unknown[]): void {
  if (records.length === 0) return;
  const text = records.map((record) => `\n${JSON.stringify(record)}`).join('');
  try {
    appendFileSync(path, text);
  } catch {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
  }
}

/** The records of such a file. A missing file has none, and a damaged line is passed over. */
export function readLines<T extends object>(path: string): T[] {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch {
    return [];
  }
  return text.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') ? [JSON.parse(line) as T] : [];
    } catch {
      return [];
    }
  });
}
