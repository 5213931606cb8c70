import type { Context } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import { claudeFolder } from './claude.ts';
import { openClawSources } from './other-tools/openclaw.ts';
import { pluginSources } from './plugins.ts';
import { toolFolders } from './tools.ts';
import type { Upstream } from './upstream.ts';

/** The sources at well-known places, whether or not they exist. */
export function discoverSources(context: Context, scope: 'user' | 'project', fingerprint: Fingerprint): Upstream[] {
  const folders = [claudeFolder(context, scope), ...toolFolders(context, scope)];
  return scope === 'user'
    ? [...folders, ...pluginSources(context, fingerprint), ...openClawSources(context, fingerprint)]
    : folders;
}
