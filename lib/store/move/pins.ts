import fs from 'node:fs';
import { join } from 'node:path';
import { typeName } from '../../catalog/ids.ts';
import type { Listed } from '../../catalog/record.ts';
import { renderAgent } from '../../catalog/render.ts';
import { PINS_FOLDER } from '../../clients/claude/places/agents.ts';
import { host } from '../../clients/host.ts';
import { confine, destinationOf, isInWorkingTree } from '../../platform/boundary.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readIfFile, removeFile, writeAtomic } from '../../platform/files.ts';
import { contentHash } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { Exclusion } from '../resolve/exclusion.ts';
import { agentsOf } from '../resolve/fleet.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { isTrusted, type Settings } from '../settings/settings.ts';
import { unfetchedSources } from '../sync/source-state.ts';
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

function pinsFolder(home: Home): string {
  return join(host.agentsFolder(home.context, home.scope), PINS_FOLDER);
}

/** Refuses a path that a project's links lead out of its files. */
function checked(path: string, { boundary }: Home): string {
  if (boundary && !isInWorkingTree(destinationOf(confine(path, boundary)), boundary))
    throw new RegistryError(`${path} leads into git's own folder, so it is not used`);
  return path;
}

const textAt = (path: string): string | undefined => readIfFile(path)?.toString().replaceAll('\r\n', '\n');

/** The pinned agents that Claude Code has no file for, by the name of the file that each should get. */
function wantedPins(stored: StoredAgent[], settings: Partial<Settings>): Map<string, StoredAgent> {
  const exclusion = new Exclusion(agentsOf(stored), { skills: false });
  const named = new Set(settings.pins?.flatMap((name) => exclusion.pinnedBy(name)));
  const pinned = named.difference(exclusion.disabledBy(settings));
  const needsFile = ({ agent, entry }: StoredAgent): boolean =>
    pinned.has(agent) &&
    agent.scope !== 'plugin' &&
    (!agent.internal.listed || agent.internal.clientDrops === true) &&
    // Git would take the file, and with it an agent that the user keeps out of git.
    !entry.ignored;
  return new Map(stored.filter(needsFile).map((member) => [`${typeName(member.agent)}.md`, member]));
}

/**
 * A pinned agent that Claude Code has no file for gets one, so that it is listed and runs natively with or without the
 * mod. Only a home's own settings can pin its agents this way. Where the transaction may not write, the files stay as
 * they are. Returns how each is listed, by uid.
 */
export function placePins(home: Home, stored: StoredAgent[], transaction: Transaction): Map<string, Listed> {
  const listed = new Map<string, Listed>();
  const settings = home.distance === 0 ? transaction.homeSettings[home.scope] : undefined;
  const pins = settings?.values.pins ?? [];
  if (!settings || home.team?.isElsewhere) return listed;
  if (!transaction.fingerprint.add(pinsFolder(home)) && pins.length === 0) return listed;

  const folder = checked(pinsFolder(home), home);
  const wanted = wantedPins(stored, settings.values);
  // Settings that could not be read say nothing about what is no longer pinned.
  const isKnown = settings.faults.length === 0 || settings.values.pins !== undefined;
  // Nor can we tell for the agents of a team's source that this machine has yet to fetch.
  const mayRemove = isKnown && !(home.team && unfetchedSources(transaction.sources).length > 0);
  const present =
    mayRemove && fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.md')) : [];
  for (const name of new Set([...present, ...wanted.keys()])) {
    const path = checked(join(folder, name), home);
    transaction.fingerprint.add(path);
    const member = wanted.get(name);
    const [current, text] = [textAt(path), member && pinText(member, transaction)];
    if (member && (current !== undefined || home.scope === 'user' || transaction.mayWrite(home)))
      listed.set(member.agent.internal.uid, { name: typeName(member.agent), source: `${home.scope}Settings` });
    if (current === text) continue;
    if (current !== undefined && !isUntouched(current)) {
      transaction.warnings.push(
        `${path} was edited by hand, so it is left as it is. Move it out of ${PINS_FOLDER} to keep it.`,
      );
    } else if (transaction.mayWrite(home)) {
      if (text === undefined) removeFile(path);
      else writeAtomic(path, text);
      transaction.changed = true;
    } else if (home.team) {
      transaction.warnings.push(`${path} does not match the project's pins. "agent-registry rebuild" updates it.`);
    }
  }
  return listed;
}

/** Takes away the files that `placePins` made, and returns their paths. One that was edited stays. */
export function removePins(home: Home, transaction: Transaction): string[] {
  const folder = pinsFolder(home);
  if (!fs.existsSync(folder) || home.team?.isElsewhere) return [];
  const all = fs.readdirSync(checked(folder, home)).map((name) => checked(join(folder, name), home));
  const ours = all.filter((path) => isUntouched(textAt(path) ?? ''));
  if (!transaction.mayWrite(home)) return ours;
  for (const path of ours) removeFile(path);
  if (ours.length === all.length) fs.rmdirSync(folder);
  return ours;
}
