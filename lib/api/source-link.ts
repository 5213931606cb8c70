import type { IndexedAgent } from '../catalog/record.ts';
import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import { describeError } from '../platform/errors.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { digest } from '../platform/paths.ts';
import { currentIndex } from '../store/index/current.ts';
import { addSource } from '../store/sync/manage-sources.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import { healthOf } from '../store/sync/source-status.ts';
import { mirror, syncSource } from '../store/sync/sync.ts';
import { inspect, transact } from '../store/transact.ts';
import type { Transaction } from '../store/transaction.ts';
import { readRuns } from '../store/use/update.ts';
import type { Connection, SourceHealth, SyncResult } from './agent-source.ts';
import { EventFeed, eventsBetween, type Snapshot, watchFolder } from './source-events.ts';
import { agentRecords } from './source-records.ts';

/** How often a started source looks for what no watcher reports: its folder coming or going, and agents running. */
const TICK_MS = 1000;
/** How often it fetches, when it is remote. */
const FETCH_MS = 5 * 60 * 1000;

/** The live side of a source: syncing, watching, health and events. */
export class SourceLink {
  readonly feed = new EventFeed();
  private snapshot: Snapshot;
  private connection?: Connection;
  private failure?: string;
  private ticker?: Timer;
  private unwatch?: () => void;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly upstream: Upstream,
    private readonly context: Context,
    known: IndexedAgent[],
  ) {
    this.snapshot = this.snapshotOf(this.own(known));
  }

  own(agents: IndexedAgent[]): IndexedAgent[] {
    const { id, scope } = this.upstream;
    return agents.filter((agent) => agent.source === id && (agent.scope === 'project') === (scope === 'project'));
  }

  async agents(): Promise<IndexedAgent[]> {
    return this.own((await currentIndex(this.context)).index.agents());
  }

  /**
   * One at a time, so that each sync reports what changed since the one before. `write` runs under the lock, and only
   * with it can a project's files change.
   */
  sync(write?: (transaction: Transaction, state: SourceState) => void): Promise<SyncResult> {
    const result = this.queue.then(() => this.syncNow(write));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async start(): Promise<void> {
    if (this.ticker) return;
    const { root } = this.upstream;
    const resync = (): void => void this.sync().catch((error) => this.report(describeError(error)));
    const look = (): string => `${root && statOrMissing(root)?.ino} ${digest(JSON.stringify(readRuns(this.context)))}`;
    const rewatch = (): void => {
      this.unwatch?.();
      this.unwatch = root === undefined ? undefined : watchFolder(root, resync);
    };
    let [seen, ticks] = [look(), 0];
    this.ticker = setInterval(() => {
      const isDue = this.upstream.fetch && ++ticks % (FETCH_MS / TICK_MS) === 0;
      const now = look();
      if (now === seen && !isDue) return;
      seen = now;
      rewatch();
      resync();
    }, TICK_MS);
    rewatch();
    this.connect('connecting');
    await this.sync().catch(async (error) => {
      await this.stop();
      throw error;
    });
  }

  async stop(): Promise<void> {
    const wasStarted = this.ticker !== undefined;
    clearInterval(this.ticker);
    this.unwatch?.();
    [this.ticker, this.unwatch] = [undefined, undefined];
    await this.queue;
    if (wasStarted) this.connect('disconnected');
    this.feed.end();
  }

  async health(): Promise<SourceHealth> {
    const [found] = healthOf(
      inspect(this.context).sources.filter(({ upstream }) => upstream.id === this.upstream.id),
      this.context,
    );
    const health: SourceHealth = found ?? {
      ok: false,
      connection: 'disconnected',
      lastSyncedAt: null,
      message: 'It has not been synced.',
    };
    if (!this.ticker) return health;
    if (this.connection === 'connecting') return { ...health, connection: 'connecting' };
    const message = health.message ?? (this.connection === 'reconnecting' ? this.failure : undefined);
    return message ? { ...health, ok: false, connection: 'reconnecting', message } : health;
  }

  private async syncNow(write?: (transaction: Transaction, state: SourceState) => void): Promise<SyncResult> {
    const began = performance.now();
    await this.upstream.fetch?.();
    const options = { fetched: [this.upstream], mayWriteProject: write !== undefined };
    const { value: failure } = transact(this.context, options, (transaction) => {
      const state = this.stateIn(transaction);
      write?.(transaction, state);
      return state.unreachable;
    });
    const before = this.snapshot;
    this.snapshot = this.snapshotOf(await this.agents());
    this.report(failure);
    const events = eventsBetween(before, this.snapshot);
    const upserted = [...this.snapshot].filter(([id, { content }]) => before.get(id)?.content !== content).length;
    const archived = events.filter(({ type }) => type === 'agent-archived').length;
    const result = {
      upserted,
      archived,
      durationMs: Math.round(performance.now() - began),
      at: this.context.now().toISOString(),
    };
    for (const event of events) this.feed.emit(event);
    this.feed.emit({ type: 'sync-complete', result });
    return result;
  }

  /** Syncing a source takes all of it, unless the user has picked some of its agents. */
  private stateIn(transaction: Transaction): SourceState {
    const { id, kind, scope, location } = this.upstream;
    const home = transaction.home(scope);
    const state = transaction.sources.find(({ upstream }) => upstream.id === id);
    if (!state && kind !== 'custom') throw new Error(`The source "${id}" has been removed or disabled.`);
    if (!state) {
      addSource(transaction, { id, kind: 'custom', location });
      return syncSource(this.upstream, home, true, transaction);
    }
    const { manifest } = home;
    const isOpen =
      !manifest.all && !manifest.follow?.includes(id) && !manifest.sources.some((source) => source.id === id);
    if (isOpen && !state.unreachable && !manifest.entries.some((entry) => entry.source === id)) {
      manifest.follow = [...(manifest.follow ?? []), id];
      mirror(state, state.unregistered.splice(0));
    }
    return state;
  }

  private report(failure: string | undefined): void {
    this.failure = failure;
    this.connect(failure === undefined ? 'connected' : this.ticker ? 'reconnecting' : 'disconnected');
  }

  private connect(connection: Connection): void {
    if (connection !== this.connection) this.feed.emit({ type: 'connection', connection });
    this.connection = connection;
  }

  private snapshotOf(agents: IndexedAgent[]): Snapshot {
    return new Map(
      agentRecords(agents, this.context).map((record, at) => [
        record.id,
        { record, content: agents[at]?.content_hash ?? '' },
      ]),
    );
  }
}
