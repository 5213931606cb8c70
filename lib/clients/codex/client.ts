import { dirname, join } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';
import type { Client, FoundSkill, LoadedSkill } from '../client.ts';
import { scopeOf, type ToolScope, toolSource } from '../shared/places.ts';
import { readConfig, relatedOnDisk } from '../shared/related-files.ts';
import { asStandard, hasFolder, standardSources } from '../shared/standard-skills.ts';
import { readCodex } from './agent.ts';
import { codexFolder } from './history.ts';
import { joinCodexRoles } from './roles.ts';

function agentSource(context: Context, scope: ToolScope): Upstream {
  const folder = scope.project ? join(scope.project, '.codex') : codexFolder(context);
  const [root, config] = [join(folder, 'agents'), join(folder, 'config.toml')];
  return toolSource('codex', scope, root, (fingerprint) => {
    const options = { match: /\.toml$/i, format: 'codex', boundary: scope.project };
    const hasOnlyConfig = !fingerprint.add(root) && fingerprint.add(config);
    const listing = hasOnlyConfig ? { files: [], skipped: [] } : walk(root, options, fingerprint);
    return joinCodexRoles(listing, relatedOnDisk(fingerprint, scope.project), config, (name) => `${name}.toml`);
  });
}

/** A file that does not parse switches nothing off. Codex itself tells the user what is wrong with it. */
function settingsAt(path: string, parse: (text: string) => unknown, fingerprint: Fingerprint): Record<string, unknown> {
  try {
    return readConfig(relatedOnDisk(fingerprint), path, parse) ?? {};
  } catch {
    return {};
  }
}

/** Codex lists every skill of a name, but none that config.toml or the skill's own policy keeps from the model. */
function loadSkills(found: FoundSkill[], context: Context, fingerprint: Fingerprint): LoadedSkill[] {
  if (found.length === 0) return [];
  const { skills } = settingsAt(join(codexFolder(context), 'config.toml'), Bun.TOML.parse, fingerprint);
  const rules = [asObject(skills).config].flat().map(asObject);
  const isEnabled = new Map(
    rules.map(({ name, path, enabled }) => [typeof path === 'string' ? realOrSelf(path) : name, enabled !== false]),
  );
  const hasCodex = hasFolder(codexFolder(context), fingerprint);
  return found.map((skill) => {
    const loaded = asStandard(skill);
    if (!hasCodex) return loaded;
    const { path } = skill.file;
    const { policy } = settingsAt(join(dirname(path), 'agents/openai.yaml'), Bun.YAML.parse, fingerprint);
    const isOff = (isEnabled.get(realOrSelf(path)) ?? isEnabled.get(loaded.name)) === false;
    return isOff || asObject(policy).allow_implicit_invocation === false ? { ...loaded, isPassedOver: true } : loaded;
  });
}

export const codex: Client = {
  id: 'codex',
  title: 'Codex',
  agents: {
    format: 'codex',
    folders: [],
    read: readCodex,
    sources: (context, scope) => [agentSource(context, scopeOf(context, scope))],
  },
  skills: {
    sources: (context) =>
      standardSources('codex', { project: '.codex/skills', user: join(codexFolder(context), 'skills') }, context),
    load: loadSkills,
  },
};
