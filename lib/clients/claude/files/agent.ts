import { flagField, textField } from '../../../catalog/assemble.ts';
import { splitFrontMatter } from '../../../catalog/front-matter.ts';
import { fieldKey } from '../../../catalog/header.ts';
import { stemOf } from '../../../catalog/ids.ts';
import { isUtf16 } from '../../../platform/decode.ts';
import { stripControls } from '../../../platform/text.ts';
import { type FormatReader, readsAsAgent } from '../../shared/reader.ts';
import { whyDropped, whyMisread } from './faults.ts';
import { clientText, readAsClient } from './header.ts';
import { readHeadings } from './headings.ts';
import { PRIVILEGED_READERS, RUN_READERS, readFields } from './run-fields.ts';
import { clientToolLists, writtenToolLists } from './tool-lists.ts';

/**
 * Reads a file twice: as its author meant it, and as Claude Code does. Where the client loads the file, its reading
 * counts, so that the agent runs the same from the store. The exceptions are a description or a limit on tools that
 * the client would lose: those are kept, and `clientFault` tells of the difference.
 */
export const readClaude: FormatReader = (file) => {
  const { fields = new Map(), body } = splitFrontMatter(file.text);
  const headings = fields.size === 0 ? readHeadings(file, body) : undefined;
  const name = textField(fields, 'name') ?? textField(fields, 'call_sign');
  const description = textField(fields, 'description') ?? headings?.description;
  const isPage = !name && fields.has('title');
  if ((isPage || !(name || description)) && !readsAsAgent(file, body)) return undefined;
  const { lists, warnings } = writtenToolLists(fields);
  if (!name) warnings.push(`it has no ${fields.size > 0 ? 'name' : 'front matter'}, so it is named after its file`);

  // The client takes every file for UTF-8, and leaves its line ends alone.
  const client = readAsClient(new TextDecoder().decode(file.bytes));
  const dropped = isUtf16(file.bytes) ? 'it is saved as UTF-16' : whyDropped(file.key, client);
  const misread = dropped ? undefined : whyMisread(file.bytes, client, { name, description, ...lists });
  const lookUp = (field: string): unknown => (dropped ? fields.get(fieldKey(field)) : client.fields[field]);
  const listed = dropped || misread ? '' : stripControls(String(client.fields.description)).replaceAll('\\n', '\n');
  const clientName = dropped ? undefined : String(client.fields.name);
  return {
    name: clientName ?? name ?? stemOf(file.key),
    description: listed.trim() ? listed : (description ?? textField(fields, 'specialization')),
    examples: headings?.examples,
    body,
    fields,
    run: { ...(misread && clientToolLists(client.fields)), ...lists, ...readFields(RUN_READERS, lookUp) },
    privileged: readFields(PRIVILEGED_READERS, lookUp),
    manualOnly: flagField(fields, 'disable-model-invocation'),
    warnings,
    clientFault: dropped ?? misread,
    clientDrops: dropped !== undefined,
    nameInPlugin: dropped && (clientText(client.fields.name) ?? file.key.replace(/^.*\/|\.md$/g, '')),
  };
};
