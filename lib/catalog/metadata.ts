import { z } from 'zod';
import { clip, plainLine } from '../platform/text.ts';
import { STATUSES, TIER_NAMES, TIERS } from './tiers.ts';

const line = z.string().max(2000).overwrite(plainLine).min(1);

/** People write a list as YAML, or as one line. Phrases hold commas of their own, so they are split at semicolons. */
function listOf(separator: RegExp) {
  const spread = (value: unknown): unknown => {
    if (typeof value === 'string') return value.split(separator).filter((item) => item.trim());
    return Array.isArray(value) ? value.map(nameOf) : value;
  };
  return z.preprocess(spread, z.array(line).max(200));
}

function nameOf(item: unknown): unknown {
  if (typeof item === 'number') return String(item);
  return item && typeof item === 'object' && 'name' in item ? item.name : item;
}

function toTier(value: unknown): unknown {
  if (typeof value === 'object') return value;
  const text = String(value).trim().toLowerCase().replace('_', '-');
  const spellings = (tier: (typeof TIERS)[number]): string[] => {
    const [code, name] = [tier.toLowerCase(), TIER_NAMES[tier]];
    return [code, code.slice(1), name, `${code} ${name}`, `${code}-${name}`];
  };
  return TIERS.find((tier) => spellings(tier).includes(text)) ?? value;
}

function toFlag(value: unknown): unknown {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  return /^(true|yes|on|1)$/i.test(text) ? true : /^(false|no|off|0)$/i.test(text) ? false : value;
}

/** A bare list names commands, and environment variables in capitals. */
function toRequirements(value: unknown): unknown {
  const items = names.safeParse(value).data;
  const isVariable = (item: string): boolean => /^[A-Z][A-Z0-9_]+$/.test(item);
  return items ? { commands: items.filter((item) => !isVariable(item)), env: items.filter(isVariable) } : value;
}

const names = listOf(/[,\n]/);
const phrases = listOf(/[;\n]/);
export const flag = z.preprocess(toFlag, z.boolean());
export const tierSchema = z.preprocess(toTier, z.enum(TIERS));
const instant = z.preprocess(
  (value) => (value instanceof Date && !Number.isNaN(value.getTime()) ? value.toISOString() : value),
  z.union([z.iso.date(), z.iso.datetime({ offset: true })], 'expected a date such as 2026-01-31'),
);

export const metadataSchema = z
  .object({
    tier: tierSchema,
    domain: line,
    secondary_domains: names,
    specialization: line,
    capabilities: names,
    status: z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(STATUSES)),
    dependencies: names,
    safety_critical: flag,
    isolated: flag,
    version: z.preprocess(nameOf, line),
    routing: z.strictObject({ primary_domains: names, preferred_work: phrases, avoid: phrases }).partial(),
    limitations: phrases,
    triggers: listOf(/[,;\n]/),
    services: names,
    channels: names,
    providers: names,
    requires: z.preprocess(
      toRequirements,
      z.strictObject({ commands: names, env: names, mcp_servers: names, skills: names }).partial(),
    ),
    verified_at: instant,
    max_age_days: z.number().positive(),
  })
  .partial();

export type Metadata = z.infer<typeof metadataSchema>;

const FIELD_SCHEMAS = Object.entries(metadataSchema.shape);
const FAULTS_PER_FIELD = 5;

function show(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value)
    ? ` ${plainLine(JSON.stringify(value)).slice(0, 60)}`
    : '';
}

/** Validates field by field: a bad one becomes a fault, and the rest still count. */
export function readMetadata(lookUp: (field: string) => unknown): { metadata: Metadata; faults: string[] } {
  const metadata: Record<string, unknown> = {};
  const faults: string[] = [];
  const freshness = lookUp('freshness') as Record<string, unknown> | undefined;
  for (const [field, schema] of FIELD_SCHEMAS) {
    const value = lookUp(field) ?? freshness?.[field];
    if (value === undefined || value === null) continue;
    const result = schema.safeParse(value);
    if (result.success) {
      metadata[field] = result.data;
      continue;
    }
    for (const issue of result.error.issues.slice(0, FAULTS_PER_FIELD)) {
      faults.push(clip(plainLine(`${[field, ...issue.path].join('.')}${show(value)}: ${issue.message}`), 300));
    }
    // A misspelt key beside `avoid` must not switch `avoid` off.
    if (typeof value === 'object' && !Array.isArray(value)) {
      const sound = Object.entries(value).filter(([key, part]) => schema.safeParse({ [key]: part }).success);
      if (sound.length > 0) metadata[field] = schema.parse(Object.fromEntries(sound));
    }
  }
  return { metadata, faults };
}
