import { dirname, isAbsolute, join, normalize } from 'node:path';
import { splitFrontMatter } from '../../catalog/front-matter.ts';
import { fieldKey, isRecord } from '../../catalog/header.ts';
import { renderAgent } from '../../catalog/render.ts';
import type { UpstreamFile } from '../../catalog/upstream.ts';
import { decode } from '../../platform/decode.ts';
import { asObject } from '../../platform/json.ts';
import { findPrompt, joinedFile, type ReadRelated } from '../shared/related-files.ts';

type Fields = Record<string, unknown>;

/** One agent's entry in an opencode.json. */
export interface ConfigEntry {
  name: string;
  path: string;
  fields: Fields;
  /** The files that its prompt was taken from. */
  promptFiles: string[];
}

/** An entry with one of these names only adjusts an agent that OpenCode ships, whose restrictions we cannot see. */
const BUILT_IN = ['build', 'plan', 'general', 'explore', 'title', 'summary', 'compaction'];
/** These go to the model's provider, and may hold keys. */
const NEVER_COPIED = ['request', 'options', 'headers', 'apikey'];

/** The agents of one opencode.json: `agent` in OpenCode 1, `agents` in 2. A `{file:…}` is read only below its folder. */
export function configEntries(config: Fields, path: string, read: ReadRelated): ConfigEntry[] {
  const folder = dirname(path);
  return [config.agent, config.agents].flatMap((agents) =>
    Object.entries(asObject(agents)).map(([name, entry]) => {
      const promptFiles: string[] = [];
      const { prompt, system = prompt, ...rest } = asObject(entry);
      const copied = Object.entries(rest)
        .map(([key, value]) => [fieldKey(key), value] as const)
        .filter(([key]) => /^\w+$/.test(key) && !NEVER_COPIED.includes(key));
      const fields: Fields = Object.fromEntries(copied);
      if (typeof system === 'string') {
        fields.prompt = system.replace(/\{file:([^{}]+)\}/g, (written, reference: string) => {
          const inHome = reference.replace(/^~\/(\.config\/opencode|\.opencode)\//, '');
          const found = findPrompt(read, [isAbsolute(inHome) ? normalize(inHome) : join(folder, inHome)], folder);
          if (found) promptFiles.push(found.path);
          return found?.text.trim() ?? written;
        });
      }
      return { name, path, fields, promptFiles };
    }),
  );
}

/** Whether entries alone make an agent, with no Markdown file. Others adjust an agent that is defined elsewhere. */
export function definesAgent({ name, fields }: ConfigEntry): boolean {
  return !BUILT_IN.includes(name) && Boolean(fields.prompt || fields.description);
}

/** As in OpenCode, a later definition wins field by field, and adds its rules to the earlier ones. */
function mergeFields(earlier: Fields, later: Fields): Fields {
  const asMap = (value: unknown): unknown => (typeof value === 'string' ? { '*': value } : value);
  const merged = { ...earlier, ...later };
  for (const key of ['tools', 'permission']) {
    const [one, other] = [asMap(earlier[key]), asMap(later[key])];
    if (isRecord(one) && isRecord(other)) merged[key] = { ...one, ...other };
  }
  if (earlier.permissions && later.permissions) merged.permissions = [earlier.permissions, later.permissions].flat();
  return merged;
}

function fieldsOf(file: UpstreamFile): Fields {
  const { fields = [], body } = splitFrontMatter(decode(file.read()));
  return { ...Object.fromEntries(fields), ...(body && { prompt: body }) };
}

/** One agent from its entries and its Markdown files, each in OpenCode's order. */
export function joinOpenCodeAgent(key: string, entries: ConfigEntry[], files: UpstreamFile[]): UpstreamFile {
  const [last, entry] = [files.at(-1), entries.at(-1)];
  if (last && !entry && files.length === 1) return last;
  return joinedFile({ key, path: last?.path ?? entry?.path ?? key, format: 'opencode' }, () => {
    const { prompt, ...fields } = [...entries.map(({ fields }) => fields), ...files.map(fieldsOf)].reduce(mergeFields);
    return renderAgent(fields, typeof prompt === 'string' ? prompt : '');
  });
}
