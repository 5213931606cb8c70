import { fieldKey, type HeaderFields, isRecord } from '../../catalog/header.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { clip, plainLine } from '../../platform/text.ts';
import type { AgentText } from './reader.ts';

interface DataSyntax {
  language: string;
  parse(text: string): unknown;
  /** Tells an agent from a package.json or the like by its text, so that a broken agent is still reported. */
  looksLikeAgent(text: string): boolean;
}

/** The top-level fields of a JSON or TOML file, or undefined when it shows no sign of being an agent. */
export function readDataFile(file: AgentText, syntax: DataSyntax): HeaderFields | undefined {
  if (!file.known && !syntax.looksLikeAgent(file.text)) return undefined;
  let data: unknown;
  try {
    data = syntax.parse(file.text);
  } catch (error) {
    throw new RegistryError(`it is not valid ${syntax.language} (${clip(plainLine(causeOf(error)), 120)})`);
  }
  if (!isRecord(data)) return undefined;
  return new Map(Object.entries(data).flatMap(([key, value]) => (value === null ? [] : [[fieldKey(key), value]])));
}
