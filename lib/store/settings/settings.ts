import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { flag, tierSchema } from '../../catalog/metadata.ts';
import { confine, isWithin } from '../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { encodingFault } from '../../platform/decode.ts';
import { causeOf } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { readJson } from '../../platform/json.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { DEFAULT_SUGGESTIONS, DEFAULT_THRESHOLD } from '../../search/defaults.ts';

export const SETTINGS_VERSION = 1;

const names = z.array(z.string().min(1).max(500)).max(10_000);
const member = z.strictObject({
  name: z.string(),
  tier: tierSchema.optional(),
  safety_critical: flag.optional(),
  isolated: flag.optional(),
});
const team = z.strictObject({
  name: z.string().optional(),
  leader: z.string().optional(),
  archived: flag.optional(),
  members: z.array(z.union([z.string().transform((name): z.infer<typeof member> => ({ name })), member])).default([]),
});

export const settingsSchema = z.object({
  threshold: z.number().min(0).max(1).default(DEFAULT_THRESHOLD).describe('The lowest score that the hook suggests'),
  suggestions: z.int().min(0).max(3).default(DEFAULT_SUGGESTIONS).describe('The most agents suggested for a prompt'),
  catalog_budget: z
    .int()
    .min(0)
    .max(100_000)
    .default(13_000)
    .describe('Characters for the names of what is unlisted; 0 for none'),
  description_budget: z
    .int()
    .min(0)
    .max(100_000)
    .default(5000)
    .describe('Characters for the descriptions of the working set'),
  skills: flag.default(false).describe('Unlist and suggest skills and slash commands too'),
  start_line: flag.default(true).describe('Show what is saved at the start of a conversation'),
  suggestion_note: flag.default(true).describe('Show a note when something is suggested'),
  pins: names.default([]).describe('Agents and skills that are always described, by name or glob'),
  exclude: names.default([]).describe('Disabled agents and skills, by name or glob'),
  include: names.default([]).describe("Names that this file's exclude leaves enabled"),
  trusted_sources: names.default([]).describe('Sources that keep hooks, mcpServers and permissionMode'),
  enforce: flag.default(false).describe('Deny agents that are neither registered nor built in'),
  enforce_allow: names.default([]).describe('Agent types that enforcement lets through all the same'),
  domains: names.default([]).describe('The domains that check accepts; empty accepts any'),
  max_age_days: z.number().positive().default(90).describe('Days until a verified agent is stale'),
  overrides: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .default({})
    .describe('Metadata by agent or skill name'),
  teams: z.record(z.string(), team).default({}).describe('Rosters by team id'),
});

export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;
export type Team = z.infer<typeof team>;

export interface HomeSettings {
  /** Only what the file sets, and sets validly. */
  values: Partial<Settings>;
  faults: string[];
}

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(settingsSchema.shape, name);
}

/** Why a value will not do for a setting, if it will not. */
export function settingFault(name: string, value: unknown, scope: HomeScope): string | undefined {
  if (!isSettingName(name)) return `"${name}" is not a setting`;
  if (name === 'trusted_sources' && scope === 'project') return 'a project cannot set "trusted_sources"';
  const issue = settingsSchema.shape[name].safeParse(value).error?.issues[0];
  return issue && `${[name, ...issue.path].join('.')}: ${issue.message}`;
}

/** A bad setting is reported and falls back to its default; the others still count. */
export function loadSettings(path: string, scope: HomeScope, fingerprint?: Fingerprint): HomeSettings {
  let data: unknown;
  try {
    data = readJson(path, fingerprint) ?? {};
  } catch (error) {
    return { values: {}, faults: [`${causeOf(error)}; its settings are ignored until it is mended`] };
  }
  refuseNewer(path, data, SETTINGS_VERSION);
  if (typeof data !== 'object' || Array.isArray(data))
    return { values: {}, faults: [`${path}: it is not a JSON object`] };

  const values: Record<string, unknown> = {};
  const garbled = encodingFault(readIfFile(path) ?? new Uint8Array());
  const faults = garbled ? [`${path}: ${garbled}`] : [];
  for (const [name, value] of Object.entries(data as object)) {
    if (name === 'version' || name === '$schema') continue;
    const fault = settingFault(name, value, scope);
    if (fault) faults.push(`${path}: ${fault}; it is ignored`);
    else values[name] = settingsSchema.shape[name as SettingName].parse(value);
  }
  return { values, faults };
}

/**
 * The project's values win, and lists add up. But a project cannot lower a budget, which would put the user's agents and skills
 * out of Claude's reach, nor loosen enforcement, nor unlist skills.
 */
export function mergeSettings(homes: Partial<Record<HomeScope, HomeSettings>>): Settings {
  const user = { ...settingsSchema.parse({}), ...homes.user?.values };
  const project = homes.project?.values ?? {};
  return {
    ...user,
    ...project,
    catalog_budget: Math.max(user.catalog_budget, project.catalog_budget ?? 0),
    description_budget: Math.max(user.description_budget, project.description_budget ?? 0),
    pins: [...user.pins, ...(project.pins ?? [])],
    exclude: [...user.exclude, ...(project.exclude ?? [])],
    include: [...user.include, ...(project.include ?? [])],
    skills: user.skills && project.skills !== false,
    enforce: user.enforce || project.enforce === true,
    enforce_allow: [...user.enforce_allow, ...(user.enforce ? [] : (project.enforce_allow ?? []))],
    overrides: { ...user.overrides, ...project.overrides },
    teams: { ...user.teams, ...project.teams },
  };
}

/** Why a value in a project's settings would do nothing, if it would. */
export function projectLimit(name: SettingName, value: unknown, user: HomeSettings | undefined): string | undefined {
  const own = mergeSettings({ user });
  if (name === 'skills' && value === true) return 'a project can only switch "skills" off';
  if (name === 'enforce' && value === false && own.enforce) return 'a project cannot switch your "enforce" off';
  if (name === 'enforce_allow' && own.enforce) return 'a project cannot loosen your "enforce"';
  const isLower = (name === 'catalog_budget' || name === 'description_budget') && Number(value) < own[name];
  return isLower ? `a project cannot lower "${name}" below your own ${own[name]}` : undefined;
}

/** Whether a source's agents keep `hooks`, `mcpServers` and `permissionMode`. A project's and a plugin's never do. */
export function isTrusted(source: string, scope: string, settings: Settings): boolean {
  return scope === 'user' && (source === 'user' || settings.trusted_sources.includes(source));
}

/** A project's file may be a link, as long as that stays in the project or in its linked `.claude`. */
export function settingsPath(context: Context, scope: HomeScope): string {
  const path = join(homeDir(context, scope), 'settings.json');
  if (scope === 'user' || !context.project) return path;
  const parent = realOrSelf(dirname(homeDir(context, scope)));
  return confine(path, isWithin(parent, context.project) ? context.project : parent);
}

/** The settings in force here, without opening the homes. */
export function readSettings(context: Context): { settings: Settings; faults: string[]; files: string[] } {
  const scopes: HomeScope[] = context.project ? ['user', 'project'] : ['user'];
  const homes = scopes.map((scope) => {
    const path = settingsPath(context, scope);
    return { scope, path, ...loadSettings(path, scope) };
  });
  return {
    settings: mergeSettings(Object.fromEntries(homes.map((home) => [home.scope, home]))),
    faults: homes.flatMap(({ faults }) => faults),
    files: homes.map(({ path }) => path).filter((path) => existsSync(path)),
  };
}
