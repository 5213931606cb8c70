/** The files that make an OpenClaw-style folder one agent. */
export const AGENT_FILE_NAMES = [
  'AGENTS.md',
  'SOUL.md',
  'IDENTITY.md',
  'USER.md',
  'TOOLS.md',
  'HEARTBEAT.md',
  'MEMORY.md',
] as const;

/** These are about the user, and are never indexed or copied. */
export const PRIVATE_FILE_NAMES: readonly string[] = ['USER.md', 'MEMORY.md'];

export interface WorkspaceFile {
  name: string;
  text: string;
}

const SHARED_FILE_NAMES: string[] = AGENT_FILE_NAMES.filter((name) => !PRIVATE_FILE_NAMES.includes(name));
const MARKER = /^<!-- file: ([A-Z]+\.md) -->\n/m;
/** A file's own line that looks like a marker gains a backslash, so that it cannot start another file. */
const LOOKS_LIKE_MARKER = /^\\*<!-- file: /gm;
const ESCAPED_MARKER = /^\\(\\*<!-- file: )/gm;

/** A workspace's shared files as one Markdown text. The order is fixed, so the same files give the same hash. */
export function joinWorkspace(files: WorkspaceFile[]): string {
  return SHARED_FILE_NAMES.flatMap((name) => files.find((file) => file.name === name) ?? [])
    .map(({ name, text }) => `<!-- file: ${name} -->\n${text.replace(LOOKS_LIKE_MARKER, '\\$&')}\n`)
    .join('');
}

/** The inverse of `joinWorkspace`. */
export function splitWorkspace(text: string): WorkspaceFile[] {
  const pieces = text.split(MARKER);
  const files: WorkspaceFile[] = [];
  for (let at = 1; at < pieces.length; at += 2) {
    const [name = '', content = ''] = pieces.slice(at, at + 2);
    if (!SHARED_FILE_NAMES.includes(name)) continue;
    files.push({ name, text: content.replace(/\n$/, '').replace(ESCAPED_MARKER, '$1') });
  }
  return files;
}
