import { dirname } from 'node:path';
import { host } from '../../clients/host.ts';
import { causeOf } from '../../platform/errors.ts';
import { canWrite } from '../../platform/files.ts';
import { someOf } from '../../platform/text.ts';
import { type Content, contentAt } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { definitionOf } from '../home/parse-file.ts';
import { readReferences } from '../references/files.ts';
import { describeReference, referenceFinder } from '../references/find.ts';
import type { Transaction } from '../transaction.ts';
import { originOf } from './move.ts';
import { lostByMoving } from './move-losses.ts';
import { finishRestores, restoreKey, restoreOrder } from './restore-file.ts';

interface MovedAgent {
  name: string;
  entry: ManifestEntry;
  home: Home;
  /** Why Claude Code must load its file. */
  reason?: string;
}

function definitionIn(content: Content | undefined, { key, format }: ManifestEntry) {
  const result = content && definitionOf(content, key, format, true);
  return result?.ok ? result.agent : undefined;
}

/** Those that were moved out of one of Claude Code's agents folders. It never loaded any other. */
function movedAgents(home: Home): MovedAgent[] {
  const entries = home.live().filter(({ mode, original, pending }) => mode === 'move' && !original?.folder && !pending);
  return entries.flatMap((entry) => {
    const content = home.contents.get(entry.path);
    const definition = definitionIn(content, entry);
    if (!content || !definition) return [];
    const reason = content.remember(`losses ${entry.format}`, () => lostByMoving(definition, content.bytes));
    return { name: definition.name, entry, home, reason };
  });
}

/** A project's agent beats the user's of that name only while Claude Code can see its file. */
function markOutranked(moved: MovedAgent[], user: Home): void {
  const inProjects = moved.filter(({ home }) => home !== user);
  const copies =
    inProjects.length > 0 ? user.live().filter(({ mode, source }) => mode === 'copy' && source === 'user') : [];
  const byName = new Map(copies.map((entry) => [definitionIn(user.contents.get(entry.path), entry)?.name, entry]));
  for (const agent of inProjects) {
    const rival = byName.get(agent.name);
    if (rival) agent.reason ??= `${originOf(rival, user)} has the same name, and runs in its place`;
  }
}

/** The moved agents that lose something by it, each with the reason. */
function harmedAgents(transaction: Transaction): MovedAgent[] {
  const moved = transaction.homes.flatMap(movedAgents);
  if (moved.length === 0) return [];
  const referencesTo = referenceFinder(readReferences(transaction));
  for (const agent of moved) agent.reason ??= referencesTo(agent.name).map(describeReference)[0];
  markOutranked(moved, transaction.home('user'));
  // A file that comes back takes the name from every moved agent, so its namesakes come back with it.
  const names = new Set(moved.filter(({ reason }) => reason).map(({ name }) => name));
  // An updater may have written the agent to its old path again. That file is newer, and is already loaded.
  const isBack = ({ name, entry, home }: MovedAgent): boolean =>
    definitionIn(contentAt(originOf(entry, home)), entry)?.name === name;
  return moved
    .filter((agent) => names.has(agent.name) && !isBack(agent))
    .map((agent) => ({ ...agent, reason: agent.reason ?? 'another agent of its name needs its file' }));
}

function messages(agents: MovedAgent[], sentence: (names: string, reason: string) => string): string[] {
  return [...Map.groupBy(agents, ({ reason = '' }) => reason)].map(([reason, group]) =>
    sentence(someOf(group.map(({ name }) => name)), reason),
  );
}

function putBack(agents: MovedAgent[], home: Home, transaction: Transaction): void {
  const claimed = new Set<string>();
  for (const { entry } of agents.toSorted(restoreOrder)) {
    try {
      Object.assign(entry, { key: restoreKey(entry, home, claimed), pending: 'restore' });
    } catch (error) {
      transaction.warnings.push(`${originOf(entry, home)}: it was not restored: ${causeOf(error)}`);
    }
  }
  home.commit();
  const failures = finishRestores(home, transaction);
  transaction.changed = true;
  transaction.warnings.push(...failures.map(({ path, cause }) => `${path}: ${cause}`));
  const folder = host.agentsFolder(home.context, home.scope);
  transaction.notices.push(
    ...messages(
      agents.filter(({ entry }) => entry.mode === 'copy'),
      (names, reason) => `Put ${names} back in ${folder}, still unlisted. It cannot stay moved: ${reason}.`,
    ),
  );
}

/**
 * Puts back the moved agents that work only as files, such as one that a skill has named since the move. They stay
 * registered, as copies. In a home that `mayWrite` refuses, the user is given the command instead.
 */
export function undoHarmfulMoves(transaction: Transaction, mayWrite: (home: Home) => boolean): void {
  for (const [home, agents] of Map.groupBy(harmedAgents(transaction), (agent) => agent.home)) {
    const isWritable = agents.every(({ entry }) => canWrite(dirname(originOf(entry, home))));
    const command = '"agent-registry rebuild"';
    const remedy = isWritable
      ? `${command} puts it back, still unlisted`
      : `Make ${host.agentsFolder(home.context, home.scope)} writable, and run ${command}`;
    if (isWritable && mayWrite(home) && !transaction.dryRun) putBack(agents, home, transaction);
    else
      transaction.warnings.push(
        ...messages(agents, (names, reason) => `${names} does not work as before its move: ${reason}. ${remedy}.`),
      );
  }
}
