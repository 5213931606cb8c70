import type { Place } from '../platform/context.ts';
import type { Watch } from '../platform/fingerprint.ts';
import { claudeFolder } from './claude.ts';
import { openClawWorkspaces } from './openclaw.ts';
import { pluginSources } from './plugins.ts';
import { toolFolders } from './tools.ts';
import type { Upstream } from './upstream.ts';

/** The sources at well-known places, whether or not they exist. */
export function discoverSources(place: Place, scope: 'user' | 'project', watch: Watch): Upstream[] {
  const folders = [claudeFolder(place, scope), ...toolFolders(place, scope)];
  return scope === 'user' ? [...folders, ...pluginSources(place, watch), openClawWorkspaces(place)] : folders;
}
