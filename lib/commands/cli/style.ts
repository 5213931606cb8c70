import { stripControls } from '../../platform/text.ts';
import type { Terminal } from './command.ts';

// Commands mark styles with Unicode noncharacters, which no text holds. Escape codes come only from `renderLines`, after
// it has removed any that came with users' text.
const CODES = ['0', '1', '2', '31', '32', '33', '36'];
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufdd6]/g;
const PIPE_COLUMNS = 100;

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

/** Rows of a label, a bar in proportion to the value, and a note. */
export function bars(rows: { label: string; value: number; note: string }[], terminal: Terminal): string[] {
  const columns = terminal.columns ?? PIPE_COLUMNS;
  const notes = widest(rows.map(({ note }) => note));
  const labels = Math.min(widest(rows.map(({ label }) => label)), Math.max(8, columns - notes - 12));
  const room = Math.max(4, Math.min(30, columns - labels - notes - 7));
  const most = Math.max(1, ...rows.map(({ value }) => value));
  return rows.map(({ label, value, note }) => {
    const bar = '█'.repeat(Math.ceil((Math.max(0, value) / most) * room));
    return `  ${pad(fit(label, 0, { columns: labels }), labels)}  ${pad(cyan(bar), room)}  ${note}`;
  });
}

/** The first few lines of a long list, and how many more there are. */
export function atMost(lines: string[], most: number): string[] {
  return lines.length > most + 1
    ? [...lines.slice(0, most), dim(`  … and ${figure(lines.length - most)} more; --json has them all`)]
    : lines;
}
