// Which agents get a generated file, and what each file says.
import { typeName } from '../../catalog/ids.ts';
import type { AgentFileOptions } from '../../clients/client.ts';
import { hostFiles } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { digest } from '../../platform/paths.ts';
import { Exclusion } from '../resolve/exclusion.ts';
import { agentsOf } from '../resolve/fleet.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { isTrusted } from '../settings/settings.ts';
import type { Transaction } from '../transaction.ts';

/** Raise it when the same agent comes to get another text. Every project then needs a `rebuild`. */
const RECIPE_VERSION = 1;

export interface PlannedFile {
  member: StoredAgent;
  /** The file's name. */
  name: string;
  options: AgentFileOptions;
  /** Stands for all that the file's text follows from. */
  recipe: string;
}

function plan(member: StoredAgent, isPinned: boolean, { settings }: Transaction): PlannedFile {
  const { agent, definition, entry, home } = member;
  // The client loaded this file until it was moved, so every field must go on working.
  const isAsWritten = entry.mode === 'move' && entry.source === home.scope && !definition.clientDrops;
  const isOwnMove = isAsWritten && entry.original !== undefined && !entry.received && !entry.shared;
  // The client drops a file with a colon in its name.
  const id = agent.id.includes(':') ? typeName(agent) : agent.id;
  const name = isAsWritten && agent.name === agent.declared_name ? agent.name : id;
  const options = {
    name,
    isAsWritten,
    // Nothing gives a built-in agent's replacement its description back, as its entry is never touched.
    isDescribed: isPinned || host.builtInAgents.includes(name),
    isTrusted: isOwnMove || (entry.source !== 'user' && isTrusted(agent.source, agent.scope, settings)),
  };
  const recipe = digest(JSON.stringify([RECIPE_VERSION, entry.hash, definition.run, options]));
  return { member, name: `${agent.internal.slug.slice(0, 50)}-${agent.internal.uid}.md`, options, recipe };
}

/** A copy in one of the client's own folders has a file already. Only a pin asks for one that the client passes over. */
function needsFile({ agent, entry, source }: StoredAgent, isPinned: boolean): boolean {
  if (agent.scope === 'plugin') return false;
  if (entry.mode !== 'copy' || !source?.upstream.isAgentsFolder) return true;
  return isPinned && (!agent.internal.listed || agent.internal.clientDrops === true);
}

/** For a project's agents, once they are named and the settings applied. */
export function planForProject(stored: StoredAgent[], transaction: Transaction): PlannedFile[] {
  return stored
    .filter((member) => !member.agent.excluded && needsFile(member, member.agent.pinned))
    .map((member) => plan(member, member.agent.pinned, transaction));
}

/** For the user's agents, named as if there were no project. Every project loads these files, so none may shape them. */
export function planForUser(stored: StoredAgent[], transaction: Transaction): PlannedFile[] {
  const settings = transaction.homeSettings.user?.values ?? {};
  const exclusion = new Exclusion(agentsOf(stored), { skills: false });
  const pinned = new Set(settings.pins?.flatMap((name) => exclusion.pinnedBy(name)));
  const disabled = exclusion.disabledBy(settings);
  return stored
    .filter((member) => !disabled.has(member.agent) && needsFile(member, pinned.has(member.agent)))
    .map((member) => plan(member, pinned.has(member.agent), transaction));
}

export function textOf({ member: { definition, content }, options }: PlannedFile): string {
  return hostFiles.agentFile(definition, content.bytes, options);
}
