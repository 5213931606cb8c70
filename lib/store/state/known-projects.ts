import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { homeKey, statePath } from '../../platform/paths.ts';

/** Notes that this user has a home or a skill in the project, so that an uninstall from elsewhere can find it. */
export function recordProject(context: Context): void {
  if (context.project) writeIfChanged(statePath(context, 'projects', homeKey(context, 'project')), context.project);
}

/** The recorded projects, whether or not they are still there. */
export function knownProjects(context: Context): string[] {
  const folder = statePath(context, 'projects');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names.map((name) => fs.readFileSync(join(folder, name), 'utf8')).filter(Boolean);
}
