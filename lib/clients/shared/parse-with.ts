import { assemble } from '../../catalog/assemble.ts';
import type { ParseResult } from '../../catalog/definition.ts';
import { decode, encodingFault } from '../../platform/decode.ts';
import { causeOf } from '../../platform/errors.ts';
import { LIMITS, TOO_LARGE } from '../../platform/limits.ts';
import type { FormatReader } from './reader.ts';
import { SwitchedOff } from './restrictions.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\//;
const IN_LFS =
  'it is a Git LFS pointer, not the file itself; store it in git as plain text, or run "git lfs pull" in a clone';

/** Reads one agent from its bytes and its path below its source. It never throws. */
export function parseWith(read: FormatReader, bytes: Uint8Array, key: string, known: boolean): ParseResult {
  // Most JSON and TOML files are no agents, so a huge lockfile or an empty stub is nobody's fault.
  const bystander = !known && /\.(json|toml)$/i.test(key);
  if (bytes.length > LIMITS.fileBytes) return { ok: false, cause: TOO_LARGE, bystander };
  try {
    const text = decode(bytes);
    if (!text.trim()) return { ok: false, cause: 'it is empty', bystander };
    if (LFS_POINTER.test(text)) return { ok: false, cause: IN_LFS, bystander };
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
