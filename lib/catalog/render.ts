import { RegistryError } from '../platform/errors.ts';

/** JSON is valid YAML. Claude Code ends a header at any `---`, so that is spelt with an escape. */
function fieldLine(key: string, value: unknown): string {
  return `${key}: ${JSON.stringify(value).replaceAll('---', '--\\u002d')}`;
}

/** An agent file that Claude Code loads as meant, whatever the values hold. */
export function renderAgent(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : fieldLine(key, value)));
  return `---\n${lines.join('\n')}\n---\n\n${body.trim()}\n`;
}

/** Replaces the given fields and, if given, the body. `null` removes a field. Every other line stays as its author wrote it. */
export function editAgent(text: string, fields: Record<string, unknown>, body?: string): string {
  const parts = /^\s*---[ \t]*\n([\s\S]*?)^---[ \t]*$\n?/m.exec(text);
  if (parts?.index !== 0) throw new RegistryError('it has no front matter to edit; write the whole file instead');
  let header = parts[1] ?? '';
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const line = value === null ? '' : `${fieldLine(key, value)}\n`;
    const existing = new RegExp(`^${key}[ \\t]*:.*\\n(?:(?:[ \\t-].*)?\\n)*`, 'im');
    header = existing.test(header) ? header.replace(existing, () => line) : header + line;
  }
  return `---\n${header}---\n${body === undefined ? text.slice(parts[0].length) : `\n${body.trim()}\n`}`;
}
