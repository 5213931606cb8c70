import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { RegistryError } from './errors.ts';

export function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith('utf-16') ?? false;
}

/** Why some of a file's characters do not survive `decode`, if any do not. */
export function encodingFault(bytes: Uint8Array): string | undefined {
  if (isUtf8(bytes) || isUtf16(bytes)) return undefined;
  return 'it is not valid UTF-8 (it may be GBK, Shift JIS or Windows-1252), so some characters are lost; save it as UTF-8';
}

/** A file's text, with `\n` line ends. It is UTF-8 unless a byte order mark says otherwise. */
export function decode(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.slice(0, 1024).includes('\0'))
    throw new RegistryError(
      'it holds a NUL, like a binary file or UTF-16 with no byte order mark; save it as UTF-8 text',
    );
  // DOS tools end a file with Ctrl-Z.
  const bare = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\ufeff+/, '');
  return bare.replace(/\r\r\n|\r\n?/g, '\n');
}

/** For text that is going to be written back, where a lost character would stay lost. */
export function decodeWhole(bytes: Uint8Array): string {
  const fault = encodingFault(bytes);
  if (fault) throw new RegistryError(fault);
  return decode(bytes);
}
