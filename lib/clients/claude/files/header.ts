import { asObject } from '../../../platform/json.ts';
import { LIMITS } from '../../../platform/limits.ts';

/** A Markdown file as Claude Code reads it. test/client/parsing.test.ts compares this with the real client. */
export interface ClientHeader {
  /** By the key exactly as written. Empty when the header is missing or invalid. */
  fields: Record<string, unknown>;
  body: string;
  /** Why the client sees none of the fields. */
  fault?: string;
}

const FIELD_LINE = /^([A-Za-z_-]+):[ \t]+(\S.*)$/gm;
const YAML_SYNTAX = /[{}[\]*&#!|>%@`]|: /;

function parseYaml(yaml: string): unknown {
  try {
    return Bun.YAML.parse(yaml) ?? {};
  } catch {
    return undefined;
  }
}

/** The client's second try at an invalid header: it quotes one-line values, and turns indenting tabs into spaces. */
function mend(header: string): string {
  const quoted = header.replace(FIELD_LINE, (line, key: string, value: string) => {
    const isMeantAsYaml = /^(["']).*\1$/.test(value) || (/^\[.*\]$/.test(value) && Array.isArray(parseYaml(value)));
    return isMeantAsYaml || !YAML_SYNTAX.test(value) ? line : `${key}: ${JSON.stringify(value)}`;
  });
  return quoted.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

/** The client is stricter than our own reader, and ends a header at the first `---`, even within a line. */
export function readAsClient(text: string): ClientHeader {
  const opening = /^---\s*\n/.exec(text)?.[0];
  if (!opening) return { fields: {}, body: text, fault: 'its first line is not "---"' };
  const end = text.indexOf('---', opening.length);
  if (end < 0) return { fields: {}, body: text, fault: 'its front matter does not end with "---"' };
  const [header, body] = [text.slice(opening.length, end), text.slice(end + '---'.length).trimStart()];
  if (header.length > LIMITS.headerChars) return { fields: {}, body, fault: 'its front matter is too long' };
  const data = parseYaml(header) ?? parseYaml(mend(header));
  if (data !== undefined) return { fields: asObject(data), body };
  const cause =
    text[end - 1] === '\n'
      ? 'an unquoted value spans several lines, or a quote or a space is out of place'
      : 'a "---" within a line ends it';
  return { fields: {}, body, fault: `its front matter is not valid YAML (${cause})` };
}

/** A field as text. In a skill or a plugin's agent the client takes numbers and booleans too, and nothing else. */
export function clientText(value: unknown): string | undefined {
  return (['string', 'number', 'boolean'].includes(typeof value) && String(value)) || undefined;
}
