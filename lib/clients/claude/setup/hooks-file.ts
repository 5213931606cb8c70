// hooks.json ships with the command `bun`. A hook's PATH often has none, so an installed copy names the home's own.
import fs from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import { writeIfChanged } from '../../../platform/files.ts';
import { runtimeIn } from '../../../platform/find-bun.js';
import { homeDir } from '../../../platform/paths.ts';
import { bunIn, HOOKS, withBun } from '../../installs.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills it in
export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';

/** The Bun in a home or a managed install, as the hooks in `root` reach it wherever the two are moved together. */
export function relativeBun(root: string, folder: string, paths: typeof path = path): string {
  return `${PLUGIN_ROOT}/${paths.relative(root, runtimeIn(folder, paths)).replaceAll(paths.sep, '/')}`;
}

export function setHookProgram(root: string, bun: string): void {
  const file = path.join(root, HOOKS);
  writeIfChanged(file, withBun(fs.readFileSync(file, 'utf8'), bun));
}

/** Has the hooks in `root` start the home's Bun. `..` leads elsewhere after a link, so that takes the full path. */
export function useHomeBun(root: string, context: Context): void {
  const config = [context.config, realOrSelf(context.config)].find((folder) => isWithin(root, folder));
  const isDirect = config && realOrSelf(root) === path.join(realOrSelf(config), path.relative(config, root));
  const bun = isDirect ? relativeBun(root, homeDir({ ...context, config })) : runtimeIn(homeDir(context));
  setHookProgram(root, bun);
}

/** The program as hooks.json names it, and the file that Claude Code would start for it. */
export function hookProgram(root: string, { env }: Context): { name?: string; file?: string } {
  const name = bunIn(fs.readFileSync(path.join(root, HOOKS), 'utf8'));
  const file = name === 'bun' ? Bun.which(name, { PATH: env.PATH }) : name?.replace(PLUGIN_ROOT, () => root);
  return { name, file: file ?? undefined };
}
