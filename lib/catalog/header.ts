import matter from 'gray-matter';
import { RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { correctSpelling } from './spelling.ts';

export type HeaderFields = Map<string, unknown>;

/** `max_turns`, `maxTurns` and `Max-Turns` are one field. */
export function fieldKey(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Only one of these ends an unquoted description; any other `word:` line is part of it. */
const KNOWN_KEYS = new Set(
  `name call_sign description tools disallowedTools allowed-tools model permissionMode maxTurns skills mcpServers hooks
  memory background effort isolation color initialPrompt omitClaudeMd autoCompactWindow disable-model-invocation
  tier domain secondary_domains specialization capabilities status dependencies safety_critical isolated version routing
  limitations triggers services channels providers requires verified_at max_age_days freshness
  author category tags emoji mode permission readonly temperature argument-hint handoffs user-invocable infer target`
    .split(/\s+/)
    .map(fieldKey),
);
/** Rarer keys, and other tools', end it too, but only in this spelling: a description may well have a line `Steps:`. */
const FOREIGN_KEYS = new Set(
  `permissions excludedTools toolsSettings resources agents disable disabled enabled system hidden steps maxSteps top_p
  prompt kind display_name agent_card_url timeout_mins is_background includeMcpJson metadata agent context observer
  observerMessage observeSubagents experimental`.split(/\s+/),
);
/** These are read as typed. YAML would cut them at ` #`, or turn `007` and `1.10` into numbers. */
const LITERAL_KEYS = ['name', 'callsign', 'description', 'version'];
const FIELD_START = /^["']?([A-Za-z][\w-]*)["']?[ \t]*[:：][ \t\u00a0\u3000]*/;

/**
 * gray-matter's YAML engine, without the function around it: that one evaluates `---js`, caches failures, and strips
 * comments with a pattern that takes seconds on a header full of blank lines.
 */
const { yaml: yamlEngine } = (matter as unknown as { engines: { yaml: { parse(text: string): unknown } } }).engines;

function parseYaml(yaml: string): Record<string, unknown> | undefined {
  try {
    const data = yamlEngine.parse(yaml) ?? {};
    return isRecord(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

const RESTRICTIVE_KEY = /permis|sandbox|restrict|polic(y|ies)$|tools$|^(deny|denied|(dis)?allow|blocked|forbid)/;

/** Whether a key may limit what an agent does: a newer version's, another tool's, or a misspelt one. */
export function soundsRestrictive(key: string): boolean {
  return RESTRICTIVE_KEY.test(fieldKey(key)) || correctSpelling(key, ['tools', 'readonly', 'permission']) !== undefined;
}

function isKnownKey(written: string): boolean {
  if (KNOWN_KEYS.has(fieldKey(written)) || FOREIGN_KEYS.has(written)) return true;
  return /^[a-z]/.test(written) && soundsRestrictive(written);
}

/** The header's top-level fields as raw text, by the key as written. */
function splitFields(header: string): Map<string, string> {
  const chunks = new Map<string, string>();
  let key: string | undefined;
  let inDescription = false;
  let inExample = false;
  const lines = header.split('\n');
  // An example that is never closed must not swallow the tool list below it.
  const lastClosing = lines.findLastIndex((line) => line.includes('</example>'));
  for (const [at, line] of lines.entries()) {
    const start = FIELD_START.exec(line);
    if (start?.[1] && (!inDescription || (!inExample && isKnownKey(start[1])))) {
      key = start[1];
      inDescription = fieldKey(key) === 'description';
      chunks.set(key, line.slice(start[0].length));
    } else if (key !== undefined) {
      chunks.set(key, `${chunks.get(key)}\n${line}`);
    }
    if (/^<example>\s*$/.test(line) && at < lastClosing) inExample = true;
    if (line.includes('</example>')) inExample = false;
  }
  return chunks;
}

function unquote(raw: string): string {
  return /^["'“‘].*["'”’]$/s.test(raw) ? raw.slice(1, -1) : raw;
}

function lenientValue(raw: string): unknown {
  const parsed = parseYaml(`value: ${raw.replace(/^[\t\u00a0]+/gm, (indent) => '  '.repeat(indent.length))}`);
  if (parsed && Object.keys(parsed).length === 1) return parsed.value;
  return unquote(raw.trim().replace(/^[|>][+-]?\n/, ''));
}

/** The text of a scalar as its author typed it. `hasStrayKeys`: lines of the description look like keys. */
function literalValue(key: string, raw: string, parsed: unknown, hasStrayKeys: boolean): unknown {
  const text = raw.trim();
  if (text === '' || (typeof parsed === 'string' && /^["'|>&*]/.test(text))) return parsed;
  const [first = ''] = text.split('\n');
  if (key !== 'description') return unquote(first.replace(/\s#\s.*/, '').trim());
  if (text.startsWith('*') && typeof parsed === 'object') return first;
  // In valid YAML an unindented line is another field, unless it belongs to an example dialogue.
  return unquote(hasStrayKeys ? text : text.replace(/\n\S[\s\S]*/, ''));
}

function checkNesting(header: string): void {
  let depth = 0;
  for (const [mark] of header.matchAll(/[[\]{}]|\n(?=[A-Za-z])/g)) {
    depth = mark === '\n' ? 0 : Math.max(0, depth + ('[{'.includes(mark) ? 1 : -1));
    if (depth > LIMITS.headerDepth) tooDeep();
  }
}

function tooDeep(): never {
  throw new RegistryError(`its front matter nests deeper than the limit of ${LIMITS.headerDepth} levels`);
}

/** Whether a value is of ordinary size once its aliases are expanded. */
export function isBounded(value: unknown): boolean {
  let values = 0;
  let chars = 0;
  const visit = (item: unknown, depth: number): boolean => {
    if (depth > LIMITS.headerDepth) tooDeep();
    if (typeof item === 'string') chars += item.length;
    if (++values > LIMITS.fieldValues || chars > LIMITS.headerChars) return false;
    return !item || typeof item !== 'object' || Object.values(item).every((child) => visit(child, depth + 1));
  };
  return visit(value, 1);
}

/** Replaces a value that YAML aliases made huge. No reader accepts it, so as a tool list it grants nothing. */
const OVERSIZED = Symbol('oversized');

/** Reads a header as YAML where it is valid, and field by field where it is not. */
export function readHeader(header: string): HeaderFields {
  checkNesting(header);
  const strict = parseYaml(header);
  const chunks = splitFields(header);
  const fields: HeaderFields = new Map();
  const entries = strict ? Object.entries(strict) : [...chunks].map(([key, raw]) => [key, lenientValue(raw)] as const);
  for (const [key, value] of entries) fields.set(fieldKey(key), isBounded(value) ? value : OVERSIZED);

  const hasStrayKeys = !strict || fields.has('user') || fields.has('assistant');
  // In a JSON header a field's raw text ends in a comma, and its parsed value is already exact.
  for (const [written, raw] of strict && /^\s*\{/.test(header) ? [] : chunks) {
    const key = fieldKey(written);
    if (LITERAL_KEYS.includes(key)) fields.set(key, literalValue(key, raw, fields.get(key), hasStrayKeys));
  }
  return fields;
}
