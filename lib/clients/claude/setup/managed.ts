// The administrator's install: a folder that managed settings name as a marketplace. Its mod is then the
// organisation's own, and so may rewrite the listings, which the policy does not let a user's mod do.
import fs from 'node:fs';
import type { Context } from '../../../platform/context.ts';
import { runtimeIn } from '../../../platform/find-bun.js';
import { asObject, readObject } from '../../../platform/json.ts';
import { installCommand, shellQuote } from '../../../platform/shell.ts';
import type { Diagnosis } from '../../client-setup.ts';
import { managedSettingsFiles } from '../places/settings.ts';

const MARKETPLACE = 'agent-registry';
const ID = `agent-registry@${MARKETPLACE}`;
const USUAL_FOLDER = process.platform === 'win32' ? 'C:\\Program Files\\agent-registry' : '/opt/agent-registry';

function settingsFor(root: string): object {
  return {
    extraKnownMarketplaces: { [MARKETPLACE]: { source: { source: 'directory', path: root } } },
    enabledPlugins: { [ID]: true },
    appendPlugins: [ID],
  };
}

export function managedLines(root: string): string[] {
  return [
    "To load it for every user, add this to Claude Code's managed settings. Nothing else was changed.",
    ...JSON.stringify(settingsFor(root), null, 2).split('\n'),
  ];
}

/** The folder from which this machine's managed settings load us. */
export function managedRoot(): string | undefined {
  const settings = managedSettingsFiles().map((path) => readObject(path));
  if (!settings.some(({ enabledPlugins }) => asObject(enabledPlugins)[ID] === true)) return undefined;
  const sources = settings.map((file) => asObject(asObject(asObject(file.extraKnownMarketplaces)[MARKETPLACE]).source));
  return sources.map(({ path }) => path).findLast((path) => typeof path === 'string');
}

/** Whether the running copy is an administrator's. Its own Bun shows that too, as settings may come from a server. */
export function isManaged({ packageRoot }: Context): boolean {
  return fs.existsSync(runtimeIn(packageRoot)) || managedRoot() !== undefined;
}

/** `isLimited` says that the latest conversation ran under a policy, which a Team plan has with no file to show it. */
export function checkManaged(context: Context, isLimited: boolean): Diagnosis[] {
  const root = managedRoot() ?? (isManaged(context) ? context.packageRoot : undefined);
  const settings = JSON.stringify(settingsFor(root ?? USUAL_FOLDER));
  if (root) {
    const message = `The administrator's install is in ${root}`;
    const remedy = `These managed settings load it: ${settings}`;
    return [{ check: 'managed', status: isLimited ? 'warning' : 'ok', message, remedy }];
  }
  if (!isLimited && !managedSettingsFiles().some((path) => fs.existsSync(path))) return [];
  const command = `${installCommand(context.packageRoot)} --managed ${shellQuote(USUAL_FOLDER)}`;
  return [
    {
      check: 'managed',
      status: 'warning',
      message: "Your organisation's policy limits a user's own install, which then saves less and takes longer",
      remedy: `For the full saving, an administrator runs ${command}, and adds these managed settings: ${settings}`,
    },
  ];
}
