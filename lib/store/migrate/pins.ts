import fs from 'node:fs';
import { join } from 'node:path';
import { Directory } from '../../agent/directory.ts';
import { typeName } from '../../agent/ids.ts';
import type { Listed } from '../../agent/record.ts';
import { renderAgent } from '../../agent/render.ts';
import { confine } from '../../platform/boundary.ts';
import { readIfFile, removeFile, writeAtomic } from '../../platform/files.ts';
import { contentHash } from '../../platform/paths.ts';
import { claudeAgentsDir, PINS_FOLDER } from '../../sources/claude.ts';
import type { Home } from '../home/home.ts';
import { agentsOf } from '../resolve/fleet.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { isTrusted } from '../settings/settings.ts';
import type { Transaction } from '../transaction.ts';

const SEAL = /^# Made by agent-registry pin; edit the agent itself instead\. Seal (\w+)\n/m;

function seal(text: string): string {
  return text.replace(
    '\n',
    `\n# Made by agent-registry pin; edit the agent itself instead. Seal ${contentHash(text).slice(0, 16)}\n`,
  );
}

function isUntouched(text: string): boolean {
  return SEAL.test(text) && seal(text.replace(SEAL, '')) === text;
}

function pinText({ agent, definition }: StoredAgent, transaction: Transaction): string {
  const trusted = isTrusted(agent.source, agent.scope, transaction.settings);
  const head = { name: typeName(agent), description: definition.description || definition.summary };
  return seal(renderAgent({ ...head, ...definition.run, ...(trusted ? definition.privileged : {}) }, definition.body));
}

/**
 * A pinned agent that Claude Code has no file for gets one, so that it is listed and runs natively with or without the
 * mod. Only a home's own settings can pin its agents this way. Returns how each is listed, by uid.
 */
export function placePins(home: Home, stored: StoredAgent[], transaction: Transaction): Map<string, Listed> {
  const listed = new Map<string, Listed>();
  const settings = transaction.homeSettings[home.scope];
  const pins = settings?.values.pins ?? [];
  const unconfined = join(claudeAgentsDir(transaction.context, home.scope), PINS_FOLDER);
  if (!transaction.fingerprint.add(unconfined) && pins.length === 0) return listed;

  const folder = confine(unconfined, home.boundary);
  const directory = new Directory(agentsOf(stored));
  const pinned = new Set(pins.flatMap((name) => directory.exact(name)));
  const wanted = new Map<string, string>();
  for (const member of stored.filter(({ agent }) => pinned.has(agent) && agent.scope !== 'plugin')) {
    const { agent } = member;
    if (agent.internal.listed && !agent.internal.clientFault) continue;
    wanted.set(`${typeName(agent)}.md`, pinText(member, transaction));
    listed.set(agent.internal.uid, { name: typeName(agent), source: `${home.scope}Settings` });
  }
  // Settings that could not be read say nothing about what is no longer pinned.
  const mayRemove = settings?.faults.length === 0 || settings?.values.pins !== undefined;
  const present =
    mayRemove && fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.md')) : [];
  for (const name of transaction.dryRun ? [] : new Set([...present, ...wanted.keys()])) {
    const path = confine(join(folder, name), home.boundary);
    transaction.fingerprint.add(path);
    const [current, text] = [readIfFile(path)?.toString().replaceAll('\r\n', '\n'), wanted.get(name)];
    if (current === text) continue;
    if (current !== undefined && !isUntouched(current)) {
      transaction.warnings.push(
        `${path} was edited by hand, so it is left as it is. Move it out of ${PINS_FOLDER} to keep it.`,
      );
      continue;
    }
    if (text === undefined) removeFile(path);
    else writeAtomic(path, text);
    transaction.changed = true;
  }
  return listed;
}

/** Takes away the files that `placePins` made, and returns their paths. One that was edited stays. */
export function removePins(home: Home, transaction: Transaction): string[] {
  const folder = join(claudeAgentsDir(transaction.context, home.scope), PINS_FOLDER);
  if (!fs.existsSync(folder)) return [];
  const all = fs.readdirSync(confine(folder, home.boundary)).map((name) => confine(join(folder, name), home.boundary));
  const ours = all.filter((path) => isUntouched(readIfFile(path)?.toString() ?? ''));
  if (transaction.dryRun) return ours;
  for (const path of ours) removeFile(path);
  if (ours.length === all.length) fs.rmdirSync(folder);
  return ours;
}
