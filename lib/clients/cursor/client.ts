import { flagField } from '../../catalog/assemble.ts';
import { foreignAgent, readMarkdown } from '../shared/foreign.ts';
import { declaredName, type FormatReader } from '../shared/reader.ts';
import { CLAUDE_TOOLS } from '../shared/tool-grants.ts';

export const readCursor: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  return foreignAgent(markdown, {
    name: declaredName(fields, file),
    // Cursor has no tool list, but files copied from Claude Code keep theirs, and it shows what the author meant.
    table: CLAUDE_TOOLS,
    listed: fields.get('tools'),
    background: flagField(fields, 'is_background'),
  });
};
