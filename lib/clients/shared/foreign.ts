import { type AgentParts, flagField, textField } from '../../catalog/assemble.ts';
import type { RunFields } from '../../catalog/definition.ts';
import { splitFrontMatter } from '../../catalog/front-matter.ts';
import type { HeaderFields } from '../../catalog/header.ts';
import { RegistryError } from '../../platform/errors.ts';
import { claudeFamily } from './model.ts';
import { type AgentText, readsAsAgent } from './reader.ts';
import { refuseIfSwitchedOff, withSharedRestrictions } from './restrictions.ts';
import { grantTools, type ToolRules, type ToolTable } from './tool-grants.ts';

/** Another tool's agent file, split into settings and prompt. */
export interface ForeignFile {
  fields: HeaderFields;
  body: string;
}

/** What a format's reader made of the fields that are particular to that format. */
interface Reading extends ToolRules, Pick<AgentParts, 'name' | 'label' | 'description' | 'manualOnly' | 'warnings'> {
  table: ToolTable;
  /** The fields about tools or permissions, other than `tools`, that the reader has taken into account. */
  ownFields?: string[];
  maxTurns?: unknown;
  background?: boolean;
}

const AGENT_KEYS = ['name', 'description', 'tools', 'model', 'mode', 'permission', 'permissions'];

/** Undefined for a README or notes among the agents. */
export function readMarkdown(file: AgentText): ForeignFile | undefined {
  const { fields = new Map(), body } = splitFrontMatter(file.text);
  const hasSettings = AGENT_KEYS.some((key) => fields.has(key));
  const isPage = fields.has('title') && !fields.has('name') && !fields.has('tools');
  return (hasSettings && !isPage) || readsAsAgent(file, body) ? { fields, body } : undefined;
}

/** Sources put a prompt file's text in place of its reference. One that is still there could not be followed. */
export function refuseOtherFile(): never {
  throw new RegistryError("its prompt is in another file, which is not a text file within that tool's folder");
}

/** What all other tools' formats share. Nothing privileged is ever carried over from one. */
export function foreignAgent({ fields, body }: ForeignFile, reading: Reading): AgentParts {
  refuseIfSwitchedOff(fields);
  const description = reading.description ?? textField(fields, 'description');
  if (!body && !description) throw new RegistryError('it has neither a prompt nor a description');

  const { tools, warnings } = grantTools(reading.table, withSharedRestrictions(reading, fields, reading.ownFields));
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
