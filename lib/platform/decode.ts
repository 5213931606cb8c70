import { RegistryError } from './errors.ts';

export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
}

function wideEncoding(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return undefined;
}

function read(bytes: Uint8Array, encoding: Decoded['encoding'], fatal: boolean): Decoded {
  const text = new TextDecoder(encoding as 'utf-8', { fatal }).decode(bytes);
  // DOS tools end a file with Ctrl-Z.
  const bare = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\ufeff+/, '');
  return { text: bare.includes('\r') ? bare.replace(/\r\r\n|\r\n?/g, '\n') : bare, encoding };
}

/** Text from a file as editors and shells save it. */
export function decode(bytes: Uint8Array): Decoded {
  const wide = wideEncoding(bytes);
  if (wide) return read(bytes, wide, false);
  if (bytes.subarray(0, 1024).includes(0)) throw new RegistryError('it is a binary file, not text');
  try {
    return read(bytes, 'utf-8', true);
  } catch {
    // One stray byte in a UTF-8 file must not turn every other accent into two.
    const lossy = read(bytes, 'utf-8', false);
    const broken = lossy.text.match(/\ufffd/g)?.length ?? 0;
    const sound = lossy.text.match(/[\u0080-\ufffc]/g)?.length ?? 0;
    return sound > broken || bytes[0] === 0xef ? lossy : read(bytes, 'windows-1252', false);
  }
}
