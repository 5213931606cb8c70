// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what the patterns remove
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))/g;
const INVISIBLE =
  /[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** Removes what would act on a terminal or hide from a reader. Line breaks and tabs stay. */
export function stripControls(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(INVISIBLE, '');
}

/** Users' text as a single line that does nothing but show. */
export function plainLine(text: string): string {
  return stripControls(text).replace(/\s+/g, ' ').trim();
}

/** Cuts to at most `max` UTF-16 units, at a word boundary where one is near. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const head = text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, '');
  const space = head.lastIndexOf(' ');
  return `${(space > max * 0.7 ? head.slice(0, space) : head).replace(/[ ,;:]+$/, '')}…`;
}

/** About four ASCII characters to a token, and one for any other. No tokenizer is involved. */
export function estimateTokens(text: string): number {
  const other = text.length - text.replace(/[\u0080-\uffff]+/g, '').length;
  return Math.ceil((text.length - other) / 4 + other);
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ',')} ${n === 1 ? noun : plural}`;
}

/** Code-unit order: the same on every machine, whatever its locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The first few of a list, and how many more there are. */
export function someOf(names: string[], most = 4): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
