import { asObject } from '../platform/json.ts';

const FRONT_MATTER = /^---\s*\n([\s\S]*?)---\s*\n?/;
/** A one-line field whose unquoted value has a character that means something to YAML. */
const RISKY_FIELD = /^([\w-]+):[ \t]+(?!".*"$|'.*'$)(.*(?:[{}[\]*&#!|>%@`]|: ).*)$/gm;

function parseYaml(yaml: string): Record<string, unknown> | undefined {
  try {
    return asObject(Bun.YAML.parse(yaml));
  } catch {
    return undefined;
  }
}

/**
 * A Markdown file as Claude Code reads it, which is stricter than our own reader. It tells what the client calls and
 * lists a file as. A header that the client cannot parse has no fields.
 */
export function readAsClient(text: string): { fields: Record<string, unknown>; body: string } {
  const [whole = '', header = ''] = FRONT_MATTER.exec(text) ?? [];
  const quoted = (): string => header.replace(RISKY_FIELD, (_, key, value) => `${key}: ${JSON.stringify(value)}`);
  return { fields: parseYaml(header) ?? parseYaml(quoted()) ?? {}, body: text.slice(whole.length) };
}

/** A field as text. The client takes numbers and booleans too, and nothing else. */
export function clientText(value: unknown): string | undefined {
  return (['string', 'number', 'boolean'].includes(typeof value) && String(value)) || undefined;
}
