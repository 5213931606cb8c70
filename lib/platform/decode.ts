import { RegistryError } from './errors.ts';

export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  /** In lower case, such as `ascii`, `utf-8`, `utf-16-le` or `cp1252`. */
  encoding: string;
}

/** What editors and shells save text as. With more to choose from, a short file is more often guessed wrong. */
const ENCODINGS = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'];

/** Detection takes about a millisecond a file, and one run reads the same bytes several times. */
const detected = new WeakMap<Uint8Array, string>();

function encodingOf(bytes: Uint8Array): string {
  // Loaded on demand: it takes longer to load than a whole `get` takes to run.
  const { chardet }: typeof import('jschardet') = require('jschardet');
  const options = { includeEncodings: ENCODINGS, compatNames: false, maxBytes: bytes.length + 1 };
  return (chardet.detect(bytes, options).encoding ?? 'utf-8').replace('-sig', '');
}

/** Text from a file as editors and shells save it. Pass the encoding where the index has recorded it. */
export function decode(bytes: Uint8Array, encoding = detected.get(bytes) ?? encodingOf(bytes)): Decoded {
  detected.set(bytes, encoding);
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  const text = iconv.decode(bytes, encoding);
  if (text.slice(0, 1024).includes('\0')) throw new RegistryError('it is a binary file, not text');
  // DOS tools end a file with Ctrl-Z.
  const bare = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\ufeff+/, '');
  return { text: bare.replace(/\r\r\n|\r\n?/g, '\n'), encoding };
}
