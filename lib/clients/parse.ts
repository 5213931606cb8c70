import { assemble } from '../catalog/assemble.ts';
import type { AgentFormat, ParseResult } from '../catalog/definition.ts';
import { decode } from '../platform/decode.ts';
import { causeOf } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { readClaude } from './claude/files/agent.ts';
import { readCodex } from './codex/agent.ts';
import { readCopilot } from './copilot/client.ts';
import { readCursor } from './cursor/client.ts';
import { readGemini } from './gemini/agent.ts';
import { readKiro } from './kiro/agent.ts';
import { readWorkspace } from './openclaw/agent.ts';
import { readOpenCode } from './opencode/agent.ts';
import type { FormatReader } from './shared/reader.ts';
import { SwitchedOff } from './shared/restrictions.ts';

const READERS: Record<AgentFormat, FormatReader> = {
  claude: readClaude,
  copilot: readCopilot,
  opencode: readOpenCode,
  gemini: readGemini,
  cursor: readCursor,
  codex: readCodex,
  kiro: readKiro,
  workspace: readWorkspace,
};

const TOO_LARGE = `it is larger than the limit of ${LIMITS.fileBytes / 1024} KB`;

export interface ParseOptions {
  format?: AgentFormat;
  /** The file is known to be an agent, whether or not it reads as one. */
  known?: boolean;
}

/** Reads one agent from its bytes and its path below its source. It never throws. */
export function parseAgent(bytes: Uint8Array, key: string, options: ParseOptions = {}): ParseResult {
  // Most JSON and TOML files are no agents, so a huge lockfile or an empty stub is nobody's fault.
  const bystander = !options.known && /\.(json|toml)$/i.test(key);
  if (bytes.length > LIMITS.fileBytes) return { ok: false, cause: TOO_LARGE, bystander };
  try {
    const { text, encoding } = decode(bytes);
    if (!text.trim()) return { ok: false, cause: 'it is empty', bystander };
    const parts = READERS[options.format ?? 'claude']({ bytes, text, encoding, key, known: options.known ?? false });
    if (!parts) return { ok: false, cause: 'it does not read as an agent', bystander: true };
    return { ok: true, agent: assemble(parts) };
  } catch (error) {
    return {
      ok: false,
      cause: causeOf(error),
      bystander: false,
      ...(error instanceof SwitchedOff && { switchedOff: true }),
    };
  }
}
