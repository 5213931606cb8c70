import type { AgentDefinition, AgentFormat, ParseResult } from '../../catalog/definition.ts';
import type { Skipped, UpstreamFile } from '../../catalog/upstream.ts';
import { detectFormat } from '../../clients/detect.ts';
import { parseAgent } from '../../clients/parse.ts';
import { SwitchedOff } from '../../clients/shared/restrictions.ts';
import { causeOf } from '../../platform/errors.ts';
import { type Content, contentOf } from './content.ts';
import type { FileCache } from './file-cache.ts';
import { type SavedDefinition, withLazyBody, withoutBody } from './lazy-definition.ts';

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

type SavedResult = (SavedDefinition & { ok: true }) | Exclude<ParseResult, { ok: true }>;

export function definitionOf(content: Content, key: string, format: AgentFormat, known: boolean): ParseResult {
  const parse = (): ParseResult => parseAgent(content.bytes, key, { format, known });
  const topic = `parse ${format} ${key}`;
  // What reads as an agent unprompted reads the same once it is known to be one.
  const unprompted = content.facts[topic] as SavedResult | undefined;
  const saved = unprompted?.ok
    ? unprompted
    : content.remember(known ? `known ${topic}` : topic, (): SavedResult => {
        const result = parse();
        return result.ok ? { ok: true, ...withoutBody(result.agent, content) } : result;
      });
  if (!saved.ok) return saved;
  const parseBody = (): string => {
    const result = parse();
    return result.ok ? result.agent.body : '';
  };
  return { ok: true, agent: withLazyBody(saved, content, parseBody) };
}

/** Reads one file of a source. One that fails comes back with its cause, and never stops the rest. */
export function parseFile(file: UpstreamFile, known = false, cache?: FileCache): ParsedFile | SkippedFile {
  try {
    const content = cache?.contentOf(file) ?? contentOf(file.read(), file.permissions);
    const format = file.format ?? content.remember(`format ${file.path}`, () => detectFormat(file.path, content.bytes));
    // In a tool's own agents folder, every data file is meant as an agent.
    const isMeant = file.isAgent === true || (file.format !== undefined && /\.(json|toml)$/i.test(file.key));
    const result = definitionOf(content, file.key, format, known || isMeant);
    if (result.ok) return Object.assign(content, { file, format, definition: result.agent });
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
