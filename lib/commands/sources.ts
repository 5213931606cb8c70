import { basename, join } from 'node:path';
import type { Upstream } from '../catalog/upstream.ts';
import { walk } from '../catalog/walk.ts';
import { hostAdvice } from '../clients/clients.ts';
import { host } from '../clients/host.ts';
import { SKILL_FILE } from '../clients/shared/skill-files.ts';
import type { Context } from '../platform/context.ts';
import { RegistryError } from '../platform/errors.ts';
import { Fingerprint } from '../platform/fingerprint.ts';
import { count } from '../platform/text.ts';
import { asProject } from '../setup/as-project.ts';
import { SOURCES_FILE } from '../store/home/team-sources.ts';
import { editSetting } from '../store/settings/edit-settings.ts';
import { isTrusted } from '../store/settings/settings.ts';
import { upstreamOf } from '../store/sync/added-sources.ts';
import { addSource, describeSource, removeSource, sourceById } from '../store/sync/manage-sources.ts';
import { describeTeamSource, latestOf, shareSource, updateSource } from '../store/sync/share-sources.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import { healthOf, sourcesInUse } from '../store/sync/source-status.ts';
import { syncSource } from '../store/sync/sync.ts';
import { inspect } from '../store/transact.ts';
import type { Transaction } from '../store/transaction.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun, type Result, UsageError } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { bold, dim, green, red, wrap } from './cli/style.ts';

const USAGE = '[list | add FOLDER-OR-URL | remove ID | sync [ID]]';
const OPTIONS = {
  name: { value: 'ID', help: 'With add: what to call the source' },
  trust: { help: 'With add: let its agents keep hooks, mcpServers and permissionMode' },
  project: { short: 'p', help: "The project's sources: git repositories that the team shares, each at one commit" },
  update: { help: "With sync: move the project's sources to their latest commits, and record that" },
  ...DRY_RUN,
} as const;

function warnOfSkipped({ warn }: Invocation, { passed }: SourceState): void {
  for (const { path, cause } of passed.filter(({ bystander }) => !bystander)) warn(`skipped ${path}: ${cause}`);
}

function setTrust(transaction: Transaction, id: string, trusted: boolean): void {
  const others = transaction.settings.trusted_sources.filter((name) => name !== id);
  if (trusted !== transaction.settings.trusted_sources.includes(id))
    editSetting(transaction, 'user', ['trusted_sources'], trusted ? [...others, id] : others);
}

const scopeOf = ({ flags }: Invocation<typeof OPTIONS>): 'project' | undefined =>
  flags.project || flags.update ? 'project' : undefined;

async function list(invocation: Invocation<typeof OPTIONS>): Promise<Result> {
  await openRegistryIndex(invocation);
  const transaction = inspect(invocation.context);
  const states = sourcesInUse(transaction).filter(({ home }) => (scopeOf(invocation) ?? home.scope) === home.scope);
  const health = healthOf(states, transaction.context);
  const sources = states.map(({ upstream: { id, kind, scope, location, write }, home, unregistered, team }, at) => {
    const agents = home.live().filter((entry) => entry.source === id).length;
    const trusted = isTrusted(id, scope, transaction.settings);
    return {
      id,
      kind,
      scope,
      location,
      commit: team?.source.commit,
      agents,
      unregistered: unregistered.length,
      writable: write !== undefined,
      trusted,
      health: health[at],
    };
  });
  const lines = sources.flatMap(
    ({
      id,
      kind,
      location,
      commit,
      agents,
      unregistered,
      trusted,
      health: { ok, connection, message, lastSyncedAt } = {},
    }) => [
      `${bold(id)}  ${(ok ? green : red)(connection ?? '')}  ${kind}${commit ? ` at ${commit.slice(0, 7)}, shared by the project` : ''}${trusted ? ', trusted' : ''}, ${count(agents, 'agent')}${unregistered > 0 ? `, ${unregistered} not registered` : ''}`,
      dim(
        `  ${message ?? location}${lastSyncedAt ? `; synced ${lastSyncedAt.slice(0, 16).replace('T', ' ')} UTC` : ''}`,
      ),
    ],
  );
  return {
    json: { sources },
    count: sources.length,
    lines: () => (lines.length > 0 ? lines : ['No sources. "agent-registry sources add" takes a folder or a git URL.']),
  };
}

/** Only a client can run a skill, so a source's skills are not taken. Undefined if it has none. */
function skillsNote({ paths, root, location }: Upstream, context: Context): string | undefined {
  const match = /^(SKILL\.md|marketplace\.json)$/;
  const all = paths ?? (root ? walk(root, { match }, new Fingerprint()).files.map(({ key }) => key) : []);
  const skills = all.filter((path) => basename(path) === SKILL_FILE).length;
  if (skills === 0) return undefined;
  return `${location} holds ${count(skills, 'skill')}, which ${host.title} must install itself; the registry then finds them. ${hostAdvice.installSkills(location, all, context)}`;
}

async function add(given: Invocation<typeof OPTIONS>, location: string): Promise<Result> {
  const { name, project, trust } = given.flags;
  if (project && trust)
    throw new UsageError("A project's source cannot be trusted. Add it without --project for that.");
  const invocation = project ? { ...given, context: asProject(given.context) } : given;
  const source = (project ? describeTeamSource : describeSource)(location, name, invocation.context);
  const upstream = upstreamOf(source, invocation.context, project ? 'project' : 'user');
  await upstream.fetch?.();
  const addOwn = (transaction: Transaction): SourceState => {
    addSource(transaction, source);
    const state = syncSource(upstream, transaction.home('user'), true, transaction);
    if (state.unreachable) throw new RegistryError(`${upstream.location}: ${state.unreachable}`);
    setTrust(transaction, source.id, trust === true);
    return state;
  };
  const share = (transaction: Transaction): SourceState =>
    shareSource(transaction, transaction.home('project'), upstream, source.location);
  const addIt = (to: Invocation): SourceState =>
    project ? change(to, share) : change(to, addOwn, { fetched: [upstream] });
  const skills = skillsNote(upstream, invocation.context);
  if (skills && addIt({ ...invocation, flags: { 'dry-run': true }, warn() {} }).originals.size === 0)
    throw new RegistryError(`No source was added. ${skills}`);
  const state = addIt(invocation);
  const next = `Commit ${join(state.home.dir, SOURCES_FILE)}; teammates fetch it with "agent-registry sources sync".`;
  warnOfSkipped(invocation, state);
  const line = `${did(isDryRun(invocation), 'Added', 'add')} the ${source.kind} source "${source.id}", with ${count(state.originals.size, 'agent')}.`;
  return {
    json: {
      id: source.id,
      kind: source.kind,
      location: upstream.location,
      commit: upstream.commit,
      agents: state.originals.size,
    },
    lines: () => [
      line,
      ...(skills ? wrap(skills, 0, invocation.terminal) : []),
      ...(project ? [next] : []),
      ...dryRunNote(invocation),
    ],
  };
}

async function sync(invocation: Invocation<typeof OPTIONS>, id: string | undefined): Promise<Result> {
  const began = performance.now();
  const scope = scopeOf(invocation);
  const chosen = (transaction: Transaction): SourceState[] =>
    id
      ? [sourceById(transaction, id, scope)]
      : sourcesInUse(transaction).filter(
          ({ upstream }) => upstream.kind !== 'custom' && (scope ?? upstream.scope) === upstream.scope,
        );
  const before = chosen(inspect(invocation.context));
  const fetched = before.map(({ upstream, team }) =>
    team && invocation.flags.update ? latestOf(team.source, invocation.context) : upstream,
  );
  await Promise.all(fetched.map((upstream) => upstream.fetch?.()));
  const states = invocation.flags.update
    ? change(invocation, (transaction) => chosen(transaction).map((state) => updateSource(transaction, state, fetched)))
    : change(invocation, chosen, { fetched });
  const timing = { durationMs: Math.round(performance.now() - began), at: invocation.context.now().toISOString() };
  for (const state of states) warnOfSkipped(invocation, state);
  const sources = states.map(({ upstream, upserted, archived, unreachable }) => ({
    id: upstream.id,
    ok: !unreachable,
    commit: upstream.commit,
    upserted,
    archived,
    ...timing,
    message: unreachable,
  }));
  const lines = sources.map(({ id: name, upserted, archived, message }) =>
    message
      ? `${name}: ${red('unreachable')} (${message}); its agents stay as last synced`
      : `${name}: ${upserted} new or changed, ${archived} archived`,
  );
  return {
    json: { sources },
    count: sources.length,
    status: sources.every(({ ok }) => ok) ? 0 : 1,
    lines: () => [...lines, ...dryRunNote(invocation)],
  };
}

function remove(invocation: Invocation<typeof OPTIONS>, id: string): Result {
  const archived = change(invocation, (transaction) => {
    const state = sourceById(transaction, id, scopeOf(invocation));
    if (state.team && !invocation.flags.project)
      throw new RegistryError(`"${id}" is shared by the project. Add --project to remove it for the whole team.`);
    if (!state.team) setTrust(transaction, id, false);
    return removeSource(state);
  });
  const line = `${did(isDryRun(invocation), 'Removed', 'remove')} the source "${id}". ${count(archived, 'agent goes', 'agents go')} to the archive; its own files stay.`;
  return { json: { id, archived }, lines: () => [line, ...dryRunNote(invocation)] };
}

export const command = defineCommand({
  usage: USAGE,
  arity: [0, 2],
  details:
    'A folder is followed as it changes. A git URL, with #branch if you like, is fetched by "add" and "sync" only.',
  options: OPTIONS,
  run(invocation) {
    const [verb = 'list', subject] = invocation.args;
    if (verb === 'list' && !subject) return list(invocation);
    if (verb === 'add' && subject) return add(invocation, subject);
    if (verb === 'remove' && subject) return remove(invocation, subject);
    if (verb === 'sync') return sync(invocation, subject);
    throw new UsageError(`Use: agent-registry sources ${USAGE}`);
  },
});
