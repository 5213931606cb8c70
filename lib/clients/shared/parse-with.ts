import { assemble } from '../../catalog/assemble.ts';
import type { ParseResult } from '../../catalog/definition.ts';
import { decode, encodingFault } from '../../platform/decode.ts';
import { causeOf } from '../../platform/errors.ts';
import { LIMITS } from '../../platform/limits.ts';
import type { FormatReader } from './reader.ts';
import { SwitchedOff } from './restrictions.ts';

const TOO_LARGE = `it is larger than the limit of ${LIMITS.fileBytes / 1024} KB`;

/** Reads one agent from its bytes and its path below its source. It never throws. */
export function parseWith(read: FormatReader, bytes: Uint8Array, key: string, known: boolean): ParseResult {
  // Most JSON and TOML files are no agents, so a huge lockfile or an empty stub is nobody's fault.
  const bystander = !known && /\.(json|toml)$/i.test(key);
  if (bytes.length > LIMITS.fileBytes) return { ok: false, cause: TOO_LARGE, bystander };
  try {
    const text = decode(bytes);
    if (!text.trim()) return { ok: false, cause: 'it is empty', bystander };
    const parts = read({ bytes, text, key, known });
    if (!parts) return { ok: false, cause: 'it does not read as an agent', bystander: true };
    const warnings = [encodingFault(bytes) ?? [], parts.warnings ?? []].flat();
    return { ok: true, agent: assemble({ ...parts, warnings }) };
  } catch (error) {
    return {
      ok: false,
      cause: causeOf(error),
      bystander: false,
      ...(error instanceof SwitchedOff && { switchedOff: true }),
    };
  }
}
