// What the wizard and `tidy` share of their screens.

import * as clack from '@clack/prompts';
import type { Invocation, Result } from '../cli/command.ts';
import { renderLines, wrap } from '../cli/style.ts';

export const VISIBLE_ROWS = 12;
/** The columns that Clack draws around an option or a note's text. */
export const FRAME = 8;
/** A `select` wraps its options this far from the edge. */
export const SELECT_FRAME = 14;
const CANCELLED = 130;

/** Lines as plain text that fits inside Clack's frame, with `~` for the home folder. */
export function screenText(lines: string[], { context, terminal }: Pick<Invocation, 'context' | 'terminal'>): string {
  const plain = lines.map((line) => renderLines([line], false).trimEnd().replaceAll(` ${context.userDir}/`, ' ~/'));
  const columns = (terminal.columns ?? 80) - 4;
  return plain.flatMap((line) => wrap(line.trimStart(), line.search(/\S|$/), { columns })).join('\n');
}

export function cancelled(): Result {
  clack.cancel('Cancelled. Nothing was changed.');
  return { status: CANCELLED };
}

/** A list in which typing filters by each option's `text`. Undefined when the user cancels. */
export async function pickMany<T>(
  message: string,
  options: { value: T; label: string; text: string }[],
  required = true,
): Promise<T[] | undefined> {
  const texts = new Map(options.map(({ value, text }) => [value, text.toLowerCase()]));
  const answer = await clack.autocompleteMultiselect<T>({
    message,
    options: options.map(({ value, label }) => ({ value, label }) as clack.Option<T>),
    filter: (typed, { value }) =>
      typed
        .toLowerCase()
        .split(/\s+/)
        .every((word) => texts.get(value)?.includes(word)),
    maxItems: VISIBLE_ROWS,
    required,
  });
  return clack.isCancel(answer) ? undefined : answer;
}
