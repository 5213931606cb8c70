import type { AgentFormat, ParseResult } from '../catalog/definition.ts';
import { CLIENTS } from './clients.ts';
import { host } from './host.ts';
import { parseWith } from './shared/parse-with.ts';

export interface ParseOptions {
  /** Default: the host's. */
  format?: AgentFormat;
  /** The file is known to be an agent, whether or not it reads as one. */
  known?: boolean;
}

/** Reads one agent from its bytes and its path below its source. It never throws. */
export function parseAgent(bytes: Uint8Array, key: string, options: ParseOptions = {}): ParseResult {
  const { format = host.id, known = false } = options;
  const read = CLIENTS.find(({ agents }) => agents?.format === format)?.agents?.read;
  return read
    ? parseWith(read, bytes, key, known)
    : { ok: false, cause: `"${format}" is no known format`, bystander: false };
}
