import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import { isRecent, versionOf } from '../../../platform/find-bun.js';
import { digest, homeDir, statePath } from '../../../platform/paths.ts';
import { recordRuntime, runtimePath } from '../../../platform/runtime.ts';
import { hookProgram, useHomeBun } from './hooks-file.ts';
import { isManaged } from './managed.ts';

/** Marks a copy outside the config folder whose hooks.json the user has had the installer change. */
export const consentPath = (root: string, context: Context): string =>
  statePath(context, 'completed', digest(realOrSelf(root)));

/** The administrator has answered for a user who has not. The user can change that. */
function enrol(context: Context): void {
  if (fs.existsSync(join(homeDir(context), 'manifest.json')) || !isManaged(context)) return;
  const {
    startHome,
  }: typeof import('../../../store/home/start-home.ts') = require('../../../store/home/start-home.ts');
  startHome(context);
}

/** A plugin update brings back the shipped hooks.json, and a synced home may hold another kind of machine's Bun. */
function mendHooks(context: Context): string | undefined {
  const root = context.packageRoot;
  const { name, file } = hookProgram(root, context);
  if (!name || (file && (realOrSelf(file) === realOrSelf(process.execPath) || isRecent(versionOf(file))))) return;
  if (isWithin(root, realOrSelf(context.config)) || fs.existsSync(consentPath(root, context))) {
    if (!isRecent(versionOf(runtimePath(context)))) recordRuntime(context, process.execPath);
    useHomeBun(root, context);
  }
  return file || !fs.existsSync(runtimePath(context)) ? undefined : dirname(runtimePath(context));
}

/**
 * Runs as a conversation starts, before the index is read. Claude Code has read hooks.json by then, so a change counts
 * from the next conversation. If this one's hooks cannot find Bun, it returns the folder to add to their PATH.
 */
export function keepInstallWorking(context: Context): string | undefined {
  try {
    enrol(context);
    return mendHooks(context);
  } catch (error) {
    // A folder is read-only. `doctor` says what is wrong.
    if (context.env.AGENT_REGISTRY_DEBUG) console.error(error);
    return undefined;
  }
}
