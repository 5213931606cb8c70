import fs from 'node:fs';
import { readIfFile } from '../../platform/files.ts';
import { contentHash } from '../../platform/paths.ts';

/** A file's bytes, their SHA-256 and its mode. */
export interface Content {
  bytes: Uint8Array;
  hash: string;
  permissions?: number;
}

export function contentOf(bytes: Uint8Array, permissions?: number): Content {
  return { bytes, hash: contentHash(bytes), permissions };
}

/** Undefined when there is no regular file at the path. */
export function contentAt(path: string): Content | undefined {
  const bytes = readIfFile(path);
  return bytes && contentOf(bytes, fs.statSync(path).mode & 0o777);
}

/** The mode for a copy: as private as its original, and never executable. */
export function copyPermissions(content: Content): number {
  return ((content.permissions ?? 0o644) & 0o666) | 0o600;
}

/** The content with LF line ends if that has the recorded hash, which means that a checkout converted them. */
export function asRecorded(content: Content, recorded: string | undefined): Content {
  if (recorded === undefined || recorded === content.hash) return content;
  const lf = contentOf(Buffer.from(Buffer.from(content.bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
  return lf.hash === recorded ? lf : content;
}
