import { RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { clip, plainLine, stripControls } from '../platform/text.ts';
import type { AgentDefinition } from './definition.ts';
import { firstParagraph, splitDescription, summarize } from './description.ts';
import { fieldKey, type HeaderFields } from './header.ts';
import { flag, readMetadata } from './metadata.ts';

/** What a format's reader finds. The rest of a definition follows from it. */
export interface AgentParts extends Partial<Omit<AgentDefinition, 'purpose' | 'summary' | 'metadata' | 'faults'>> {
  name: string;
  body: string;
  /** Where governance metadata is looked up. */
  fields?: HeaderFields;
}

/** A field's text, or undefined when it is missing, blank or not text. */
export function textField(fields: HeaderFields | undefined, name: string): string | undefined {
  const value = fields?.get(fieldKey(name));
  return typeof value === 'string' && stripControls(value).trim() ? value.trim() : undefined;
}

/** A field as a switch, or undefined when it is missing or neither on nor off. */
export function flagField(fields: HeaderFields, name: string): boolean | undefined {
  const value = fields.get(fieldKey(name));
  return value === undefined ? undefined : flag.safeParse(value).data;
}

/** Completes a reader's findings, and refuses a name or description past the limits. */
export function assemble(parts: AgentParts): AgentDefinition {
  const name = plainLine(parts.name).normalize('NFC');
  if (!name) throw new RegistryError('it has no usable name');
  if (name.length > LIMITS.nameChars) {
    throw new RegistryError(`its name is longer than the limit of ${LIMITS.nameChars} characters`);
  }
  const description = parts.description ?? firstParagraph(parts.body);
  if (description.length > LIMITS.headerChars) {
    throw new RegistryError(`its description is longer than the limit of ${LIMITS.headerChars} characters`);
  }
  const label = clip(plainLine(parts.label ?? ''), LIMITS.nameChars);
  const { purpose, examples } = splitDescription(description);
  return {
    name,
    ...(label && label !== name && { label }),
    description,
    purpose,
    examples: parts.examples ?? examples,
    summary: summarize(purpose) || summarize(firstParagraph(parts.body)) || summarize(name),
    body: parts.body,
    run: parts.run ?? {},
    privileged: parts.privileged ?? {},
    manualOnly: parts.manualOnly ?? false,
    ...readMetadata((field) => parts.fields?.get(fieldKey(field))),
    warnings: parts.warnings ?? [],
    clientFault: parts.clientFault,
    clientDrops: parts.clientDrops ?? false,
    nameInPlugin: parts.nameInPlugin,
  };
}
