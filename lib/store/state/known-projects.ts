import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { statePath } from '../../platform/paths.ts';
import { findOwner, homeKey, ownersOfLocalHomes } from '../home/local-homes.ts';

/** Notes that this user has a home or a skill in the project, so that an uninstall from elsewhere can find it. */
export function recordProject(context: Context): void {
  if (context.project) writeIfChanged(statePath(context, 'projects', homeKey(context, 'project')), context.project);
}

/** The recorded projects, each where it is now. One that cannot be found has its last path. */
export function knownProjects(context: Context): string[] {
  const folder = statePath(context, 'projects');
  const keys = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  const owners = new Map(ownersOfLocalHomes(context).map((owner) => [owner.key, owner]));
  const paths = keys.map((key) => {
    const owner = owners.get(key);
    return owner ? (findOwner(owner) ?? owner.path) : fs.readFileSync(join(folder, key), 'utf8');
  });
  return [...new Set(paths)].filter(Boolean);
}
