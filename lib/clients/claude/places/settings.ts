import fs from 'node:fs';
import { join } from 'node:path';
import { confine } from '../../../platform/boundary.ts';
import type { Context } from '../../../platform/context.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import { asObject, readObject } from '../../../platform/json.ts';

const MANAGED_BY_SYSTEM: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
const MANAGED = MANAGED_BY_SYSTEM[process.platform] ?? '/etc/claude-code';

/** The organisation's settings: one file, then a folder of further ones in the order of their names. */
export function managedSettingsFiles(folder = MANAGED, fingerprint?: Fingerprint): string[] {
  const [main, dropIns] = [join(folder, 'managed-settings.json'), join(folder, 'managed-settings.d')];
  fingerprint?.add(dropIns);
  try {
    const names = fs.readdirSync(dropIns).filter((name) => name.endsWith('.json') && !name.startsWith('.'));
    return [main, ...names.sort().map((name) => join(dropIns, name))];
  } catch {
    return [main];
  }
}

/** Claude Code's settings files, weakest first. They are only ever read. */
export function claudeSettingsFiles(context: Context, fingerprint?: Fingerprint): string[] {
  const local = ['settings.json', 'settings.local.json'].flatMap((name) => {
    try {
      return context.project ? confine(join(context.project, '.claude', name), context.project) : [];
    } catch {
      return [];
    }
  });
  return [join(context.config, 'settings.json'), ...local, ...managedSettingsFiles(MANAGED, fingerprint)];
}

export function claudeSettings(context: Context, fingerprint?: Fingerprint): Record<string, unknown>[] {
  return claudeSettingsFiles(context, fingerprint).map((path) => readObject(path, fingerprint));
}

/** The permission rules that deny something, from every settings file. */
export function denyRules(context: Context, fingerprint?: Fingerprint): string[] {
  return claudeSettings(context, fingerprint)
    .flatMap((settings) => asObject(settings.permissions).deny)
    .filter((rule) => typeof rule === 'string');
}

/** A setting that maps names to values, in which a stronger file wins name by name. */
function mergedMap(setting: string, context: Context, fingerprint?: Fingerprint): Record<string, unknown> {
  return Object.assign({}, ...claudeSettings(context, fingerprint).map((settings) => asObject(settings[setting])));
}

export function enabledPlugins(context: Context, fingerprint?: Fingerprint): Record<string, unknown> {
  return mergedMap('enabledPlugins', context, fingerprint);
}

/** By skill name: `on`, `name-only`, `user-invocable-only` or `off`. */
export function skillOverrides(context: Context, fingerprint?: Fingerprint): Record<string, unknown> {
  return mergedMap('skillOverrides', context, fingerprint);
}

/** The client's own state: the account, MCP servers and counts of use. It is rewritten in every conversation. */
export function claudeState({ env, config, userDir }: Context): Record<string, unknown> {
  return readObject(join(env.CLAUDE_CONFIG_DIR ? config : userDir, '.claude.json'));
}
