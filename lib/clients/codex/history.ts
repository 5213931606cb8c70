// Codex's transcripts, `<home>/sessions/<date>/rollout-<time>-<conversation>.jsonl`. It has no tool for skills, so a
// use is a skill that the user called as `$name`, or a command that read a SKILL.md.
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Context } from '../../platform/context.ts';
import { asObject } from '../../platform/json.ts';
import { type History, type HistoryEntry, type Transcript, transcriptsBelow } from '../history.ts';
import { folderFromEnv } from '../shared/places.ts';

type Row = Record<string, unknown>;

const CALLED_SKILL = /^<skill>\n<name>([^<\n]+)<\/name>/;
const DECLARED_NAME = /^---\r?\n(?:.*\r?\n)*?name: *["']?([^"'\r\n]+)/;
const CONVERSATION = /[\da-f-]{36}(?=\.jsonl$)/;

export const codexFolder = (context: Context): string => folderFromEnv(context, 'CODEX_HOME', '.codex');

const listOf = (value: unknown): Row[] => (Array.isArray(value) ? value.map(asObject) : []);

/** A skill's name is its folder's, unless the text that was read shows another. */
function skillsRead({ parsed_cmd: commands, aggregated_output: output, exit_code: status }: Row): string[] {
  const read = listOf(commands).filter(({ type, name }) => type === 'read' && name === 'SKILL.md' && status === 0);
  const declared = read.length === 1 ? DECLARED_NAME.exec(String(output).slice(0, 2000))?.[1]?.trim() : undefined;
  return read.map(({ path }) => declared ?? basename(dirname(String(path))));
}

function entriesIn(row: Row, { path, modified }: Transcript): HistoryEntry[] {
  const payload = asObject(row.payload);
  const item = asObject(payload.item);
  const called = payload.role === 'user' ? listOf(payload.content) : [];
  const names = [...called.flatMap(({ text }) => CALLED_SKILL.exec(String(text))?.[1] ?? []), ...skillsRead(item)];
  const conversation = CONVERSATION.exec(path)?.[0] ?? basename(path);
  const at = Date.parse(String(row.timestamp)) || modified;
  const folder = String(item.cwd).startsWith('file:') ? fileURLToPath(String(item.cwd)) : undefined;
  // The model reads a long skill in several parts, so each counts once in a conversation.
  return names.map((name) => ({
    event: 'used',
    id: `${conversation} ${name}`,
    kind: 'skill',
    name,
    at,
    conversation,
    folder,
  }));
}

export const codexHistory: History = {
  transcripts: (context) => transcriptsBelow(join(codexFolder(context), 'sessions'), /\.jsonl$/),
  marks: ['"name":"SKILL.md"', '<skill>\\n<name>'],
  entriesIn,
  totals: () => [],
};
