import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { RegistryError } from './errors.ts';

export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  /** In lower case, such as `utf-8`, `utf-16le` or `cp1252`. */
  encoding: string;
}

/** What editors and shells save text as. With more to choose from, a short file is more often guessed wrong. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'];

/** One stray byte must not turn every accent of a UTF-8 file into two, as each detector that we tried would have it. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const foreign = new TextDecoder().decode(bytes).match(/[\u0080-\uffff]/g) ?? [];
  return foreign.filter((char) => char === '\ufffd').length * 2 < foreign.length;
}

function encodingOf(bytes: Uint8Array): string {
  // Nearly every file is valid UTF-8, and the detector takes longer to load than a whole command takes to run.
  if (!bytes.includes(0) && (isUtf8(bytes) || isMostlyUtf8(bytes))) return 'utf-8';
  const { chardet }: typeof import('jschardet') = require('jschardet');
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, compatNames: false });
  return encoding?.replace('utf-16-', 'utf-16') ?? 'utf-8';
}

/** Text from a file as editors and shells save it. */
export function decode(bytes: Uint8Array): Decoded {
  const encoding = encodingOf(bytes);
  // The Encoding Standard's decoder, in which a byte order mark overrules the name.
  const text = legacyHookDecode(bytes, encoding);
  if (text.slice(0, 1024).includes('\0')) throw new RegistryError('it is a binary file, not text');
  // DOS tools end a file with Ctrl-Z.
  const bare = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\ufeff+/, '');
  return { text: bare.replace(/\r\r\n|\r\n?/g, '\n'), encoding };
}
