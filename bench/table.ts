export const percent = (fraction: number | null | undefined): string =>
  fraction == null ? '–' : (fraction * 100).toFixed(1);

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Prints Markdown, so that a table goes into the docs as it is. */
export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n## ${title}\n\n${lines.join('\n')}`);
}
