import { RegistryError } from '../platform/errors.ts';
import { count } from '../platform/text.ts';
import { editSetting } from '../store/settings/edit-settings.ts';
import { isTrusted } from '../store/settings/settings.ts';
import { upstreamOf } from '../store/sync/added-sources.ts';
import { addSource, describeSource, removeSource, sourceById } from '../store/sync/manage-sources.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import { healthOf, sourcesInUse } from '../store/sync/source-status.ts';
import { syncSource } from '../store/sync/sync.ts';
import { inspect } from '../store/transact.ts';
import type { Transaction } from '../store/transaction.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun, type Result, UsageError } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { bold, dim, green, red } from './cli/style.ts';

const USAGE = '[list | add FOLDER-OR-URL | remove ID | sync [ID]]';
const OPTIONS = {
  name: { value: 'ID', help: 'With add: what to call the source' },
  trust: { help: 'With add: let its agents keep hooks, mcpServers and permissionMode' },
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

async function list(invocation: Invocation): Promise<Result> {
  await openRegistryIndex(invocation);
  const transaction = inspect(invocation.context);
  const states = sourcesInUse(transaction);
  const health = healthOf(states, transaction.context);
  const sources = states.map(({ upstream: { id, kind, scope, location, write }, home, unregistered }, at) => {
    const agents = home.live().filter((entry) => entry.source === id).length;
    const trusted = isTrusted(id, scope, transaction.settings);
    return {
      id,
      kind,
      scope,
      location,
      agents,
      unregistered: unregistered.length,
      writable: write !== undefined,
      trusted,
      health: health[at],
    };
  });
  const lines = sources.flatMap(
    ({ id, kind, location, agents, unregistered, trusted, health: { ok, connection, message, lastSyncedAt } = {} }) => [
      `${bold(id)}  ${(ok ? green : red)(connection ?? '')}  ${kind}${trusted ? ', trusted' : ''}, ${count(agents, 'agent')}${unregistered > 0 ? `, ${unregistered} not registered` : ''}`,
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

async function add(invocation: Invocation<typeof OPTIONS>, location: string): Promise<Result> {
  const source = describeSource(location, invocation.flags.name, invocation.context);
  const upstream = upstreamOf(source, invocation.context);
  await upstream.fetch?.();
  const work = (transaction: Transaction): SourceState => {
    addSource(transaction, source);
    const state = syncSource(upstream, transaction.home('user'), true, transaction);
    if (state.unreachable) throw new RegistryError(`${upstream.location}: ${state.unreachable}`);
    setTrust(transaction, source.id, invocation.flags.trust === true);
    return state;
  };
  const state = change(invocation, work, { fetched: [upstream] });
  warnOfSkipped(invocation, state);
  const line = `${did(isDryRun(invocation), 'Added', 'add')} the ${source.kind} source "${source.id}", with ${count(state.upserted, 'agent')}.`;
  return {
    json: { id: source.id, kind: source.kind, location: upstream.location, agents: state.upserted },
    lines: () => [line, ...dryRunNote(invocation)],
  };
}

async function sync(invocation: Invocation, id: string | undefined): Promise<Result> {
  const began = performance.now();
  const chosen = (transaction: Transaction): SourceState[] =>
    id ? [sourceById(transaction, id)] : sourcesInUse(transaction).filter(({ upstream }) => upstream.kind !== 'custom');
  const fetched = chosen(inspect(invocation.context)).map(({ upstream }) => upstream);
  await Promise.all(fetched.map((upstream) => upstream.fetch?.()));
  const states = change(invocation, chosen, { fetched });
  const timing = { durationMs: Math.round(performance.now() - began), at: invocation.context.now().toISOString() };
  for (const state of states) warnOfSkipped(invocation, state);
  const sources = states.map(({ upstream, upserted, archived, unreachable }) => ({
    id: upstream.id,
    ok: !unreachable,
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

function remove(invocation: Invocation, id: string): Result {
  const archived = change(invocation, (transaction) => {
    const agents = removeSource(transaction, id);
    setTrust(transaction, id, false);
    return agents;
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
