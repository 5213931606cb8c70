// Reads the conversation so far from the end of the client's transcript. It is searched as bytes, since parsing its
// lines would take longer than the rest of the hook.
import type { IndexedAgent } from '../../../catalog/record.ts';
import type { Turn } from '../../../conversation/suggestion.ts';
import { mapFile } from '../../../platform/map-file.ts';
import { exists } from '../../../platform/without-fs.ts';
import { clientName } from '../../../store/use/record.ts';

const TAIL_BYTES = 4 * 2 ** 20;
const VALUE_BYTES = 1500;
const MOST = { prompts: 4, files: 8 };
/** A string's start, without an escape that is cut in two. */
const STRING = /^(?:[^"\\]|\\[^u]|\\u\w{4})*/;

/** The last few strings that follow `key`, oldest first. Inside another string its quotes would be escaped. */
function lastValues(bytes: Buffer, key: string, most: number): string[] {
  const values: string[] = [];
  for (let at = bytes.lastIndexOf(key); at > 0 && values.length < most; at = bytes.lastIndexOf(key, at - 1)) {
    const text = bytes.toString('utf8', at + key.length, at + key.length + VALUE_BYTES);
    values.unshift(JSON.parse(`"${STRING.exec(text)?.[0]}"`));
  }
  return values;
}

export function readTranscript(path: unknown, prompt: string): Pick<Turn, 'previous' | 'files' | 'hasRun'> {
  try {
    if (typeof path !== 'string' || !exists(path)) return {};
    const tail = mapFile(path).subarray(-TAIL_BYTES);
    const bytes = Buffer.from(tail.buffer, tail.byteOffset, tail.length);
    const typed = lastValues(bytes, '"role":"user","content":"', MOST.prompts).filter((text) => !text.startsWith('<'));
    if (typed.length > 0 && prompt.startsWith(typed.at(-1) as string)) typed.pop();
    const hasRun = (record: IndexedAgent): boolean => {
      const name = JSON.stringify(clientName(record));
      const marks = record.kind === 'agent' ? [`"subagent_type":${name}`] : [`"skill":${name}`];
      const compacted = bytes.lastIndexOf('"subtype":"compact_boundary"');
      return marks.some((mark) => bytes.includes(mark, compacted + 1));
    };
    return { previous: typed, files: lastValues(bytes, '"file_path":"', MOST.files), hasRun };
  } catch {
    return {};
  }
}
