import { textField } from '../assemble.ts';
import { splitFrontMatter } from '../front-matter.ts';
import { fieldKey } from '../header.ts';
import { flag } from '../metadata.ts';
import { readRunFields } from '../run-fields.ts';
import { type FormatReader, fileStem, readsAsAgent } from './reader.ts';

function namingFault(key: string, name: string | undefined): string | undefined {
  if (!key.endsWith('.md')) return 'its file name does not end in lower-case ".md"';
  return name?.includes(':') ? 'its name has a ":", which is kept for plugins' : undefined;
}

export const readClaude: FormatReader = (file) => {
  const { fields = new Map(), body, clientFault } = splitFrontMatter(file.text);
  const name = textField(fields, 'name') ?? textField(fields, 'call_sign');
  const description = textField(fields, 'description');
  const isPage = !name && fields.has('title');
  if ((isPage || !(name || description)) && !readsAsAgent(file, body)) return undefined;

  const { run, privileged, warnings } = readRunFields(fields);
  if (!name) warnings.push(`it has no ${fields.size > 0 ? 'name' : 'front matter'}, so it is named after its file`);
  return {
    name: name ?? fileStem(file.key),
    description: description ?? textField(fields, 'specialization'),
    body,
    fields,
    run,
    privileged,
    manualOnly: flag.safeParse(fields.get(fieldKey('disable-model-invocation'))).data,
    warnings,
    clientFault: namingFault(file.key, name) ?? clientFault,
  };
};
