import fs from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { homeKey, statePath } from '../../platform/paths.ts';

/** Notes that this user has a home or a skill in the project, so that an uninstall from elsewhere can find it. */
export function recordProject(place: Place): void {
  if (place.project) writeIfChanged(statePath(place, 'projects', homeKey(place, 'project')), place.project);
}

/** The recorded projects, whether or not they are still there. */
export function knownProjects(place: Place): string[] {
  const folder = statePath(place, 'projects');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names.map((name) => fs.readFileSync(join(folder, name), 'utf8')).filter(Boolean);
}
