import { assemble, textField } from '../../../catalog/assemble.ts';
import { firstParagraph } from '../../../catalog/description.ts';
import { type FrontMatter, splitFrontMatter } from '../../../catalog/front-matter.ts';
import { flag } from '../../../catalog/metadata.ts';
import { decode, encodingFault } from '../../../platform/decode.ts';
import { LIMITS } from '../../../platform/limits.ts';
import type { SkillDefinition } from '../../client.ts';
import { clientText, readAsClient } from './header.ts';

const FIRST_LINE_CHARS = 100;

function firstLineOf(body: string): string | undefined {
  const line = /\S.*/
    .exec(body)?.[0]
    .trim()
    .replace(/^#+\s+/, '');
  return line && line.length > FIRST_LINE_CHARS ? `${line.slice(0, FIRST_LINE_CHARS - 3)}...` : line;
}

function hasPaths(paths: unknown): boolean {
  const patterns = [paths].flat().flatMap((item) => (typeof item === 'string' ? item.split(',') : []));
  return patterns.some((pattern) => !['', '**'].includes(pattern.trim()));
}

/** The client runs a skill whatever its header holds, so a header that we refuse only costs its fields. */
function frontMatterOf(text: string): FrontMatter {
  try {
    return splitFrontMatter(text);
  } catch {
    return { body: text };
  }
}

/**
 * Reads a skill. Its name comes from its path; the `name` field is only a second name. What it is for is read
 * leniently, so that a broken header can still be found. How it loads is read as the client reads it.
 */
export function readSkill(bytes: Uint8Array, name: string, givenDescription?: string): SkillDefinition {
  const text = decode(bytes);
  const { fields, body } = frontMatterOf(text);
  const client = readAsClient(text.slice(0, LIMITS.headerChars));
  const description = givenDescription ?? textField(fields, 'description') ?? firstParagraph(body);
  const definition = assemble({
    name,
    label: textField(fields, 'name'),
    description: [description, textField(fields, 'when_to_use')].filter(Boolean).join('\n'),
    body,
    fields,
    warnings: [encodingFault(bytes) ?? []].flat(),
    manualOnly: flag.safeParse(client.fields['disable-model-invocation']).data,
  });
  return {
    ...definition,
    kind: 'skill',
    listedDescription: givenDescription ?? clientText(client.fields.description)?.trim(),
    firstLine: firstLineOf(client.body),
    whenToUse: clientText(client.fields.when_to_use),
    conditional: hasPaths(client.fields.paths),
    modelOnly: flag.safeParse(client.fields['user-invocable']).data === false,
  };
}
