import { assemble } from './assemble.ts';
import { decode } from './decode.ts';
import type { AgentFormat, ParseResult } from './definition.ts';
import { causeOf } from './errors.ts';
import { readClaude } from './formats/claude.ts';
import type { FormatReader } from './formats/reader.ts';
import { LIMITS } from './limits.ts';

const READERS: Partial<Record<AgentFormat, FormatReader>> = { claude: readClaude };

export const TOO_LARGE = `it is larger than the limit of ${LIMITS.fileBytes / 1024} KB`;

export interface ParseOptions {
  format?: AgentFormat;
  /** The file is known to be an agent, whether or not it reads as one. */
  known?: boolean;
}

/** Reads one agent from its bytes and its path below its source. It never throws. */
export function parseAgent(bytes: Uint8Array, key: string, options: ParseOptions = {}): ParseResult {
  if (bytes.length > LIMITS.fileBytes) return { ok: false, cause: TOO_LARGE, bystander: false };
  try {
    const { text, encoding } = decode(bytes);
    if (!text.trim()) return { ok: false, cause: 'it is empty', bystander: false };
    const parts = READERS[options.format ?? 'claude']?.({ text, key, known: options.known ?? false });
    if (!parts) return { ok: false, cause: 'it does not read as an agent', bystander: true };
    if (encoding.startsWith('utf-16')) parts.clientFault = 'it is saved as UTF-16';
    return { ok: true, agent: assemble(parts) };
  } catch (error) {
    return { ok: false, cause: causeOf(error), bystander: false };
  }
}
