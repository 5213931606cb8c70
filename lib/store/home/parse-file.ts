import type { AgentDefinition, AgentFormat, ParseResult } from '../../agent/definition.ts';
import { detectFormat } from '../../agent/formats/detect.ts';
import { SwitchedOff } from '../../agent/formats/restrictions.ts';
import { parseAgent } from '../../agent/parse.ts';
import { causeOf } from '../../platform/errors.ts';
import { LIMITS } from '../../platform/limits.ts';
import type { Skipped, UpstreamFile } from '../../sources/upstream.ts';
import { type Content, contentOf } from './content.ts';

/** An agent file that has been read and understood. */
export interface ParsedFile extends Content {
  file: UpstreamFile;
  format: AgentFormat;
  definition: AgentDefinition;
}

export interface SkippedFile extends Skipped {
  /** It is no agent, and nothing is wrong with it. */
  bystander?: boolean;
  /** Its owner has disabled it in the tool that it belongs to. */
  switchedOff?: boolean;
}

/** One run meets the same bytes as an original, as a copy and again for the index. */
const parsed = new Map<string, ParseResult>();

export function definitionOf(content: Content, key: string, format: AgentFormat, known: boolean): ParseResult {
  const memoKey = `${content.hash} ${format} ${key}`;
  const result = parsed.get(memoKey) ?? parseAgent(content.bytes, key, { format, known });
  if (parsed.size > LIMITS.agents * 2) parsed.clear();
  if (result.ok) parsed.set(memoKey, result);
  return result;
}

/** Reads one file of a source. One that fails comes back with its cause, and never stops the rest. */
export function parseFile(file: UpstreamFile, known = false): ParsedFile | SkippedFile {
  try {
    const content = contentOf(file.read(), file.permissions);
    const format = file.format ?? detectFormat(file.path, content.bytes);
    // In a tool's own agents folder, every data file is meant as an agent.
    const isMeant = file.isAgent === true || (file.format !== undefined && /\.(json|toml)$/i.test(file.key));
    const result = definitionOf(content, file.key, format, known || isMeant);
    if (result.ok) return { ...content, file, format, definition: result.agent };
    return {
      key: file.key,
      path: file.path,
      cause: result.cause,
      bystander: result.bystander,
      switchedOff: result.switchedOff,
    };
  } catch (error) {
    return {
      key: file.key,
      path: file.path,
      cause: causeOf(error),
      ...(error instanceof SwitchedOff && { switchedOff: true }),
    };
  }
}

export function isParsed(result: ParsedFile | SkippedFile): result is ParsedFile {
  return 'definition' in result;
}
