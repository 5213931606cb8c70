import { join } from 'node:path';
import { flagField } from '../../catalog/assemble.ts';
import { MARKDOWN } from '../../catalog/folder.ts';
import type { Client } from '../client.ts';
import { foreignAgent, readMarkdown } from '../shared/foreign.ts';
import { plainFolder, scopeOf } from '../shared/places.ts';
import { type FormatReader, nameOrStem } from '../shared/reader.ts';
import { CLAUDE_TOOLS } from '../shared/tool-grants.ts';

const readCursor: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  return foreignAgent(markdown, {
    name: nameOrStem(fields, file),
    // Cursor has no tool list, but files copied from Claude Code keep theirs, and it shows what the author meant.
    table: CLAUDE_TOOLS,
    listed: fields.get('tools'),
    background: flagField(fields, 'is_background'),
  });
};

export const cursor: Client = {
  id: 'cursor',
  title: 'Cursor',
  agents: {
    format: 'cursor',
    folders: ['.cursor/agents'],
    read: readCursor,
    sources(context, which) {
      const scope = scopeOf(context, which);
      const root = join(scope.project ?? context.userDir, '.cursor/agents');
      return [plainFolder('cursor', scope, root, { match: MARKDOWN, format: 'cursor' })];
    },
  },
};
