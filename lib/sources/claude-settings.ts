import { join } from 'node:path';
import { confine } from '../platform/boundary.ts';
import type { Place } from '../platform/context.ts';
import type { Watch } from '../platform/fingerprint.ts';
import { asObject, readObject } from '../platform/json.ts';

const MANAGED =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json';

/** Claude Code's settings files, weakest first. They are only ever read. */
export function claudeSettingsFiles(place: Place): string[] {
  const local = ['settings.json', 'settings.local.json'].flatMap((name) => {
    try {
      return place.project ? confine(join(place.project, '.claude', name), place.project) : [];
    } catch {
      return [];
    }
  });
  return [join(place.config, 'settings.json'), ...local, MANAGED];
}

export function claudeSettings(place: Place, watch?: Watch): Record<string, unknown>[] {
  return claudeSettingsFiles(place).map((path) => readObject(path, watch));
}

/** The agent names in `Agent(name)` deny rules. `Task` is the tool's older name. */
export function deniedAgents(place: Place, watch?: Watch): string[] {
  return claudeSettings(place, watch)
    .flatMap((settings) => asObject(settings.permissions).deny)
    .flatMap((rule) => (typeof rule === 'string' ? (/^(?:Agent|Task)\((.+)\)$/.exec(rule.trim())?.[1] ?? []) : []));
}

export function enabledPlugins(place: Place, watch?: Watch): Record<string, unknown> {
  return Object.assign({}, ...claudeSettings(place, watch).map((settings) => asObject(settings.enabledPlugins)));
}
