import { z } from 'zod';
import { plainLine } from '../platform/text.ts';
import type { PrivilegedFields, RunFields } from './definition.ts';
import { fieldKey, type HeaderFields } from './header.ts';
import { flag } from './metadata.ts';

/** A name keeps its brackets even when they nest or never close: bare, `Bash(git log` would be all of Bash. */
const ENTRY = /[^\s,;()[\]"'“”，、]+(?:\((?:[^()]+|\([^()]*\))*\)?)?/g;

/** `Read, Bash(git log, git diff)` or a YAML list, as entries. Undefined for anything else. */
function splitList(value: unknown): string[] | undefined {
  const items = Array.isArray(value) ? value : [value];
  if (!items.every((item) => typeof item === 'string')) return undefined;
  return items.flatMap((item) => plainLine(item).replaceAll(' (', '(').match(ENTRY) ?? []);
}

const list = z.preprocess(splitList, z.array(z.string()));
const switchedOn = flag.pipe(z.literal(true));

const RUN_SCHEMAS: Record<keyof RunFields, z.ZodType> = {
  tools: list,
  disallowedTools: list,
  model: z.string().max(200).overwrite(plainLine).min(1),
  effort: z.union([z.enum(['low', 'medium', 'high', 'xhigh', 'max']), z.int().positive()]),
  maxTurns: z.int().positive(),
  autoCompactWindow: z.int().min(100_000),
  skills: list,
  initialPrompt: z.string(),
  memory: z.enum(['user', 'project', 'local']),
  background: switchedOn,
  omitClaudeMd: switchedOn,
  isolation: z.enum(['worktree', 'remote']),
};

const PRIVILEGED_SCHEMAS: Record<keyof PrivilegedFields, z.ZodType> = {
  hooks: z.record(z.string(), z.unknown()),
  mcpServers: z.preprocess((value) => [value].flat(), z.array(z.union([z.string(), z.looseObject({})]))),
  permissionMode: z.string(),
};

function pick(fields: HeaderFields, schemas: Record<string, z.ZodType>): Record<string, unknown> {
  const picked: Record<string, unknown> = {};
  for (const [name, schema] of Object.entries(schemas)) {
    const value = fields.get(fieldKey(name));
    const result = value === undefined || value === null ? undefined : schema.safeParse(value);
    if (result?.success) picked[name] = result.data;
  }
  return picked;
}

/** The fields that Claude Code defines. A tool list that cannot be read grants nothing. */
export function readRunFields(fields: HeaderFields): {
  run: RunFields;
  privileged: PrivilegedFields;
  warnings: string[];
} {
  const run: RunFields = pick(fields, RUN_SCHEMAS);
  const warnings: string[] = [];
  for (const name of ['tools', 'disallowedTools'] as const) {
    if ((fields.get(fieldKey(name)) ?? undefined) === undefined || run[name]) continue;
    run.tools = [];
    warnings.push(`its ${name} field is not a list of tool names, so it runs with no tools`);
  }
  // Claude Code reads a `tools:` with nothing after it as no tools.
  if (fields.get('tools') === null) run.tools = [];
  if (run.tools?.includes('*')) delete run.tools;
  return { run, privileged: pick(fields, PRIVILEGED_SCHEMAS), warnings };
}
