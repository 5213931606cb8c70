import { RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { stripControls } from '../platform/text.ts';
import { type HeaderFields, readHeader } from './header.ts';

export interface FrontMatter {
  /** Undefined when the file has no front matter. Look a field up by `fieldKey(name)`. */
  fields?: HeaderFields;
  body: string;
}

const OPENING = /^\s*---(?:[ \t]*([A-Za-z]+))?[ \t\u00a0]*\n/;
const CLOSING = /^(?:-{3,}|\.\.\.)[ \t\u00a0]*$/m;
/** Claude Code also accepts a `---` that shares its line. */
const LOOSE_CLOSING = /^[ \t]{0,16}---(?!\S)|\b---$/m;

/** A licence comment above the header, or the code fence of a chat answer, would hide the header and its tool list. */
function unwrap(text: string): string {
  const start = text.trimStart();
  if (start.startsWith('<!--')) return start.slice(start.indexOf('-->') + '-->'.length);
  const fence = /^(`{3,9})(?:markdown|md|yaml)?\n/.exec(start);
  const inside = fence && start.slice(fence[0].length).trimEnd();
  return inside?.endsWith(`\n${fence?.[1]}`) ? inside.slice(0, inside.lastIndexOf('\n')) : text;
}

/** Splits Markdown into header fields and body. Nothing in the header is ever evaluated. */
export function splitFrontMatter(text: string): FrontMatter {
  const bare = unwrap(text);
  const opening = OPENING.exec(bare);
  if (!opening) return { body: text.trim() };
  const language = (opening[1] ?? '').toLowerCase();
  if (!['', 'yaml', 'yml', 'json'].includes(language)) {
    throw new RegistryError(`its front matter is marked "---${language}", which is never evaluated; write it as YAML`);
  }

  // Text copied from a rendered page often comes with every line indented.
  const indent = opening[0].slice(0, opening[0].indexOf('---')).split('\n').at(-1) ?? '';
  const below = bare.slice(opening[0].length);
  const rest = indent ? `\n${below}`.replaceAll(`\n${indent}`, '\n').slice(1) : below;
  const closing = CLOSING.exec(rest) ?? LOOSE_CLOSING.exec(rest);
  if (!closing) throw new RegistryError('its front matter has no closing "---" line');
  if (closing.index > LIMITS.headerChars) {
    throw new RegistryError(`its front matter is longer than the limit of ${LIMITS.headerChars} characters`);
  }

  const header = rest.slice(0, closing.index);
  // A colour code or zero-width space in front of a key would hide the field.
  return { fields: readHeader(stripControls(header)), body: rest.slice(closing.index + closing[0].length).trim() };
}
