import { stripControls } from '../../platform/text.ts';
import type { Terminal } from './command.ts';

// Commands mark styles with Unicode noncharacters, which no text holds. Escape codes come only from `renderLines`, after
// it has removed any that came with users' text.
const CODES = ['0', '1', '2', '31', '32', '33', '36'];
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufdd6]/g;

const styled =
  (code: string) =>
  (text: string): string =>
    String.fromCharCode(FIRST_MARK + CODES.indexOf(code)) + text + String.fromCharCode(FIRST_MARK);

export const bold = styled('1');
export const dim = styled('2');
export const red = styled('31');
export const green = styled('32');
export const yellow = styled('33');
export const cyan = styled('36');

export function renderLines(lines: string[], color: boolean): string {
  const paint = (mark: string): string => (color ? `\x1b[${CODES[mark.charCodeAt(0) - FIRST_MARK]}m` : '');
  return lines
    .map(
      (line) =>
        `${stripControls(line)
          .replace(/[\r\n\v\f]/g, ' ')
          .replace(MARKS, paint)
          .trimEnd()}\n`,
    )
    .join('');
}

export const widthOf = (text: string): number => Bun.stringWidth(text.replace(MARKS, ''));
export const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));
export const widest = (texts: string[]): number => texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);
export const figure = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');
export const day = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Cuts plain text to what is left of a terminal's line. A pipe gets all of it. */
export function fit(text: string, used: number, { columns }: Pick<Terminal, 'columns'>): string {
  if (!columns || widthOf(text) <= columns - used) return text;
  if (columns - used < 4) return '';
  const cut = Bun.sliceAnsi(text, 0, columns - used - 1);
  // A wide character that starts inside the slice comes whole.
  return `${widthOf(cut) < columns - used ? cut : Bun.sliceAnsi(text, 0, columns - used - 2)}…`;
}

/** Plain text as indented lines that fit a terminal. A pipe gets one line, which suits grep. */
export function wrap(text: string, indent: number, { columns }: Pick<Terminal, 'columns'>): string[] {
  const lines = columns ? Bun.wrapAnsi(text, Math.max(10, columns - indent), { hard: true }).split('\n') : [text];
  return lines.map((line) => ' '.repeat(indent) + line);
}

/** Rows of a name and its figures. Names are cut to what the figures leave of the line. */
export function table(rows: string[][], { columns = 80 }: Pick<Terminal, 'columns'>): string[] {
  const [names = 0, ...widths] = (rows[0] ?? []).map((_, at) => widest(rows.map((row) => row[at] ?? '')));
  const room = Math.max(
    8,
    Math.min(
      names,
      widths.reduce((left, width) => left - width - 2, columns),
    ),
  );
  return rows.map(([name = '', ...cells]) =>
    [pad(fit(name, 0, { columns: room }), room), ...cells.map((cell, at) => cell.padStart(widths[at] ?? 0))].join('  '),
  );
}

/** The first few lines of a long list, and how many more there are. */
export function atMost(lines: string[], most: number): string[] {
  return lines.length > most + 1
    ? [...lines.slice(0, most), dim(`  … and ${figure(lines.length - most)} more; --json has them all`)]
    : lines;
}
