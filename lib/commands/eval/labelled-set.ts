import fs from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { IndexedAgent } from '../../catalog/record.ts';
import { collectionFolder } from '../../clients/collection.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { Fingerprint } from '../../platform/fingerprint.ts';
import { readJsonText } from '../../platform/json.ts';
import type { SearchDocument } from '../../search/types.ts';
import { isParsed, parseFile } from '../../store/home/parse-file.ts';
import { describe, searchDocument } from '../../store/resolve/describe.ts';

const caseSchema = z.object({
  prompt: z.string(),
  expect: z.union([z.array(z.string()), z.string().transform((name) => [name])]),
});

export interface LabelledSet {
  agents: IndexedAgent[];
  /** One for each agent. */
  documents: SearchDocument[];
  files: { file: string; cases: z.infer<typeof caseSchema>[] }[];
  warnings: string[];
}

function naming<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new RegistryError(`${path}: ${causeOf(error)}`);
  }
}

function readCases(path: string): LabelledSet['files'][number]['cases'] {
  return naming(path, () => readJsonText(path) ?? '')
    .split('\n')
    .flatMap((line, at) => {
      if (!line.trim()) return [];
      const parsed = caseSchema.safeParse(naming(`${path}, line ${at + 1}`, () => JSON.parse(line)));
      if (parsed.success) return parsed.data;
      throw new RegistryError(`${path}, line ${at + 1}: it needs a "prompt" text and an "expect" list of names`);
    });
}

/** Reads agents, and the prompts to try on them, for `eval`. */
export function readLabelledSet(folder: string, agentsFolder: string): LabelledSet {
  const names = naming(folder, () => fs.readdirSync(folder)).filter((name) => /^[^.].*\.jsonl$/i.test(name));
  if (names.length === 0) throw new RegistryError(`${folder}: it holds no .jsonl file of prompts`);
  const listing = naming(agentsFolder, () =>
    collectionFolder({ id: 'eval', kind: 'import', scope: 'user' }, agentsFolder).list(new Fingerprint()),
  );
  const results = listing.files.map((file) => parseFile(file));
  const parsed = results.filter(isParsed);
  const agents = parsed.map((content) => {
    const { definition, hash, format } = content;
    const { key } = content.file;
    const entry = { path: key, key, source: 'eval', mode: 'import', format, hash } as const;
    return describe({ entry, definition, content, scope: 'user', folder: agentsFolder, uid: key });
  });
  if (agents.length === 0) throw new RegistryError(`${agentsFolder}: it holds no agents`);

  const files = names.sort().map((file) => ({ file, cases: readCases(join(folder, file)) }));
  const known = new Set(agents.map(({ name }) => name));
  const unknown = [...new Set(files.flatMap(({ cases }) => cases.flatMap(({ expect }) => expect)))].filter(
    (name) => !known.has(name),
  );
  const skipped = [
    ...listing.skipped,
    ...results.flatMap((result) => (isParsed(result) || result.bystander ? [] : result)),
  ];
  const warnings = skipped.map(({ path, cause }) => `skipped ${path}: ${cause}`);
  if (unknown.length > 0) warnings.push(`"expect" names agents that are not there: ${unknown.slice(0, 10).join(', ')}`);
  return { agents, documents: parsed.map(({ definition }) => searchDocument(definition)), files, warnings };
}
