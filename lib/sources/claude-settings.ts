import { join } from 'node:path';
import { confine } from '../platform/boundary.ts';
import type { Context } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import { asObject, readObject } from '../platform/json.ts';

const MANAGED =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json';

/** Claude Code's settings files, weakest first. They are only ever read. */
export function claudeSettingsFiles(context: Context): string[] {
  const local = ['settings.json', 'settings.local.json'].flatMap((name) => {
    try {
      return context.project ? confine(join(context.project, '.claude', name), context.project) : [];
    } catch {
      return [];
    }
  });
  return [join(context.config, 'settings.json'), ...local, MANAGED];
}

export function claudeSettings(context: Context, fingerprint?: Fingerprint): Record<string, unknown>[] {
  return claudeSettingsFiles(context).map((path) => readObject(path, fingerprint));
}

/** The agent names in `Agent(name)` deny rules. `Task` is the tool's older name. */
export function deniedAgents(context: Context, fingerprint?: Fingerprint): string[] {
  return claudeSettings(context, fingerprint)
    .flatMap((settings) => asObject(settings.permissions).deny)
    .flatMap((rule) => (typeof rule === 'string' ? (/^(?:Agent|Task)\((.+)\)$/.exec(rule.trim())?.[1] ?? []) : []));
}

export function enabledPlugins(context: Context, fingerprint?: Fingerprint): Record<string, unknown> {
  return Object.assign(
    {},
    ...claudeSettings(context, fingerprint).map((settings) => asObject(settings.enabledPlugins)),
  );
}
