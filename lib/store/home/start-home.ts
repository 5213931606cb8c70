import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { writeAtomic } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { homeDir } from '../../platform/paths.ts';
import { SETTINGS_VERSION } from '../settings/settings.ts';
import { emptyManifest, serializeManifest } from './manifest.ts';

const WAIT_MS = 1000;

/**
 * Gives a user with no home the answers of `init --all --yes`: every agent by copy, and skills. The next refresh does
 * the copying, so nothing waits here. A home that has only lost its manifest is left to be recovered.
 */
export function startHome(context: Context): void {
  const at = (name: string): string => join(homeDir(context), name);
  const write = (): void => {
    if (['manifest.json', 'agents'].some((name) => fs.existsSync(at(name)))) return;
    const settings = { version: SETTINGS_VERSION, skills: true };
    if (!fs.existsSync(at('settings.json'))) writeAtomic(at('settings.json'), `${JSON.stringify(settings, null, 2)}\n`);
    writeAtomic(at('manifest.json'), serializeManifest({ ...emptyManifest(), all: true }));
  };
  withLock(context, write, WAIT_MS);
}
