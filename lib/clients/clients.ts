import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import { claudeFolder } from './claude/places/agents.ts';
import { pluginSources } from './claude/places/plugins.ts';
import { openClawSources } from './openclaw/places.ts';
import { toolFolders } from './tools.ts';

/** The sources at well-known places, whether or not they exist. */
export function discoverSources(context: Context, scope: 'user' | 'project', fingerprint: Fingerprint): Upstream[] {
  const folders = [claudeFolder(context, scope), ...toolFolders(context, scope)];
  return scope === 'user'
    ? [...folders, ...pluginSources(context, fingerprint), ...openClawSources(context, fingerprint)]
    : folders;
}
