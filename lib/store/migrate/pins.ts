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
import type { Store } from '../home/home.ts';
import { agentsOf, type Held } from '../resolve/fleet.ts';
import type { Session } from '../transaction.ts';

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

function pinText({ agent, definition }: Held, session: Session): string {
  const trusted = agent.scope === 'user' && ['user', ...session.settings.trusted_sources].includes(agent.source);
  const head = { name: typeName(agent), description: definition.description || definition.summary };
  return seal(renderAgent({ ...head, ...definition.run, ...(trusted ? definition.privileged : {}) }, definition.body));
}

/**
 * A pinned agent that Claude Code has no file for gets one, so that it is listed and runs natively with or without the
 * mod. Only a home's own settings can pin its agents this way. Returns how each is listed, by uid.
 */
export function placePins(store: Store, held: Held[], session: Session): Map<string, Listed> {
  const listed = new Map<string, Listed>();
  const settings = session.homeSettings[store.scope];
  const pins = settings?.values.pins ?? [];
  const unconfined = join(claudeAgentsDir(session.place, store.scope), PINS_FOLDER);
  if (!session.watch.add(unconfined) && pins.length === 0) return listed;

  const folder = confine(unconfined, store.boundary);
  const directory = new Directory(agentsOf(held));
  const pinned = new Set(pins.flatMap((name) => directory.exact(name)));
  const wanted = new Map<string, string>();
  for (const member of held.filter(({ agent }) => pinned.has(agent) && agent.scope !== 'plugin')) {
    const { agent } = member;
    if (agent.internal.listed && !agent.internal.clientFault) continue;
    wanted.set(`${typeName(agent)}.md`, pinText(member, session));
    listed.set(agent.internal.uid, { name: typeName(agent), source: `${store.scope}Settings` });
  }
  // Settings that could not be read say nothing about what is no longer pinned.
  const mayRemove = settings?.faults.length === 0 || settings?.values.pins !== undefined;
  const present =
    mayRemove && fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.md')) : [];
  for (const name of session.dryRun ? [] : new Set([...present, ...wanted.keys()])) {
    const path = confine(join(folder, name), store.boundary);
    session.watch.add(path);
    const [current, text] = [readIfFile(path)?.toString().replaceAll('\r\n', '\n'), wanted.get(name)];
    if (current === text) continue;
    if (current !== undefined && !isUntouched(current)) {
      session.warnings.push(
        `${path} was edited by hand, so it is left as it is. Move it out of ${PINS_FOLDER} to keep it.`,
      );
      continue;
    }
    if (text === undefined) removeFile(path);
    else writeAtomic(path, text);
    session.changed = true;
  }
  return listed;
}

/** Takes away the files that `placePins` made, and returns their paths. One that was edited stays. */
export function removePins(store: Store, session: Session): string[] {
  const folder = join(claudeAgentsDir(session.place, store.scope), PINS_FOLDER);
  if (!fs.existsSync(folder)) return [];
  const all = fs
    .readdirSync(confine(folder, store.boundary))
    .map((name) => confine(join(folder, name), store.boundary));
  const ours = all.filter((path) => isUntouched(readIfFile(path)?.toString() ?? ''));
  if (session.dryRun) return ours;
  for (const path of ours) removeFile(path);
  if (ours.length === all.length) fs.rmdirSync(folder);
  return ours;
}
