import { RegistryError } from '../../platform/errors.ts';
import { type AgentParts, textField } from '../assemble.ts';
import type { RunFields } from '../definition.ts';
import { splitFrontMatter } from '../front-matter.ts';
import { fieldKey, type HeaderFields } from '../header.ts';
import { flag } from '../metadata.ts';
import { claudeFamily } from './model.ts';
import { type AgentText, readsAsAgent } from './reader.ts';
import { grantTools, type ToolRules, type ToolTable, toolNames } from './tool-grants.ts';

/** Another tool's agent file, parted into settings and prompt. */
export interface ForeignFile {
  fields: HeaderFields;
  body: string;
}

interface Reading extends ToolRules, Pick<AgentParts, 'name' | 'label' | 'description' | 'manualOnly' | 'warnings'> {
  table: ToolTable;
  maxTurns?: unknown;
  background?: boolean;
}

export function flagField(fields: HeaderFields, name: string): boolean | undefined {
  const value = fields.get(fieldKey(name));
  return value === undefined ? undefined : flag.safeParse(value).data;
}

/** Undefined for a README or notes among the agents. */
export function readMarkdown(file: AgentText): ForeignFile | undefined {
  const { fields = new Map(), body } = splitFrontMatter(file.text);
  const hasSettings = ['name', 'description', 'tools', 'model', 'mode', 'permission'].some((key) => fields.has(key));
  const isPage = fields.has('title') && !fields.has('name') && !fields.has('tools');
  return (hasSettings && !isPage) || readsAsAgent(file, body) ? { fields, body } : undefined;
}

export function refuseOtherFile(): never {
  throw new RegistryError('its prompt is in another file, which is never read; put the text in this one');
}

/** What all other tools' formats share. Nothing privileged is ever carried over from one. */
export function foreignAgent({ fields, body }: ForeignFile, reading: Reading): AgentParts {
  const description = reading.description ?? textField(fields, 'description');
  if (!body && !description) throw new RegistryError('it has neither a prompt nor a description');

  // Files that serve several tools carry each one's list of denials, and all of them count.
  const rules = { ...reading };
  for (const field of ['disallowedTools', 'excludedTools']) {
    const names = toolNames(fields.get(fieldKey(field)) ?? []);
    if (names) rules.denied = [...(rules.denied ?? []), ...names];
    else rules.unreadable = field;
  }
  const { tools, warnings } = grantTools(reading.table, rules);
  const model = claudeFamily(fields.get('model'));
  const { maxTurns } = reading;
  const run: RunFields = {
    ...(tools && { tools }),
    ...(model && { model }),
    ...(typeof maxTurns === 'number' && Number.isSafeInteger(maxTurns) && maxTurns > 0 && { maxTurns }),
    ...(reading.background && { background: true }),
  };
  if (!body) warnings.push('it has no prompt, so its description stands in');
  return {
    name: reading.name,
    label: reading.label,
    description,
    body: body || (description ?? ''),
    fields,
    run,
    manualOnly: flagField(fields, 'disable-model-invocation') ?? reading.manualOnly,
    warnings: [...(reading.warnings ?? []), ...warnings],
  };
}
