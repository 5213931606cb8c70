import fs from 'node:fs';
import { join } from 'node:path';
import type { IndexedAgent } from '../catalog/record.ts';
import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import { describeError, RegistryError } from '../platform/errors.ts';
import { contentOf } from '../store/home/content.ts';
import { currentIndex } from '../store/index/current.ts';
import { removeAgent, storedByName } from '../store/move/remove.ts';
import { readSettings } from '../store/settings/settings.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import { mirror } from '../store/sync/sync.ts';
import type { Transaction } from '../store/transaction.ts';
import type { AgentInput, AgentSource, SourceEvent, SourceHealth, SyncResult } from './agent-source.ts';
import type { AgentRecord, SessionRecord, TeamRecord } from './records.ts';
import { SourceLink } from './source-link.ts';
import { agentRecords, archivedRecords, sessionRecords, teamRecords } from './source-records.ts';
import { planCreate, planFileWrite, planUpdate, readAgentFile, type Write } from './source-writes.ts';

/** The public face of an upstream and its mirror in the store. Every kind of source is served by this one class. */
export class MirroredSource implements AgentSource {
  readonly id: string;
  private readonly link: SourceLink;

  /** `known`: the agents that the store has now, from which the first sync counts. */
  constructor(
    private readonly upstream: Upstream,
    private readonly context: Context,
    known: IndexedAgent[],
  ) {
    this.id = upstream.id;
    this.link = new SourceLink(upstream, context, known);
  }

  async listAgents({ includeArchived = false } = {}): Promise<AgentRecord[]> {
    const live = agentRecords(await this.link.agents(), this.context);
    return includeArchived ? [...live, ...archivedRecords(this.upstream, this.context)] : live;
  }

  async getAgent(id: string): Promise<AgentRecord | null> {
    const records = await this.listAgents({ includeArchived: true });
    return records.find((record) => [record.id, record.sourceAgentId, record.name].includes(id)) ?? null;
  }

  async listTeams(): Promise<TeamRecord[]> {
    const everyone = (await currentIndex(this.context)).index.agents();
    return teamRecords(this.link.own(everyone), everyone, readSettings(this.context).settings.teams, this.context);
  }

  async listSessions(): Promise<SessionRecord[]> {
    return sessionRecords(await this.link.agents(), this.context);
  }

  async createAgent(input: AgentInput): Promise<AgentRecord> {
    const keys = await this.prepareWrite();
    const write = planCreate(this.upstream, input);
    const { root } = this.upstream;
    const isTaken = (await this.link.agents()).some(
      (agent) => agent.declared_name === input.name || agent.internal.key === write.agentKey,
    );
    if (isTaken || keys.has(write.agentKey) || (root && fs.existsSync(join(root, write.fileKey)))) {
      throw new RegistryError(`The source "${this.id}" already has an agent named "${input.name}".`);
    }
    return this.apply(write);
  }

  async updateAgent(id: string, changes: Partial<AgentInput>): Promise<AgentRecord> {
    await this.prepareWrite();
    const agent = await this.find(id);
    return this.apply(planUpdate(this.upstream, agent, changes), agent);
  }

  async archiveAgent(id: string): Promise<void> {
    const keys = await this.prepareWrite();
    const agent = await this.find(id);
    const { key } = agent.internal;
    // A workspace holds private files that the store has no copy of, so its folder stays.
    const removesFile = agent.mode === 'copy' && agent.format !== 'workspace' && keys.has(key);
    if (removesFile && !this.upstream.remove) throw new RegistryError(`The source "${this.id}" cannot remove files.`);
    if (removesFile) await this.upstream.remove?.(key);
    await this.link.sync(
      removesFile ? undefined : (transaction) => storedByName(transaction, [agent.id]).map(removeAgent),
    );
  }

  async readFile(id: string, name?: string): Promise<string> {
    return readAgentFile(this.upstream, await this.find(id), name);
  }

  async writeFile(id: string, name: string | undefined, content: string): Promise<void> {
    await this.prepareWrite();
    const agent = await this.find(id);
    await this.apply(planFileWrite(this.upstream, agent, name, content), agent);
  }

  start = (): Promise<void> => this.link.start();
  stop = (): Promise<void> => this.link.stop();
  health = (): Promise<SourceHealth> => this.link.health();
  sync = (): Promise<SyncResult> => this.link.sync();
  events = (): AsyncIterable<SourceEvent> => this.link.feed.subscribe();

  private async find(id: string): Promise<IndexedAgent> {
    const agent = (await this.link.agents()).find(({ id: name, internal }) =>
      [internal.uid, internal.key, name].includes(id),
    );
    if (!agent) throw new RegistryError(`The source "${this.id}" has no agent "${id}".`);
    return agent;
  }

  /** Syncs, so that a write starts from what is there and what it replaces is mirrored. Returns the upstream's keys. */
  private async prepareWrite(): Promise<Set<string>> {
    if (!this.upstream.write) throw new RegistryError(`The source "${this.id}" is read-only.`);
    const keys = new Set<string>();
    await this.link.sync((_, { unreachable, originals, unregistered, passed }) => {
      if (unreachable)
        throw new RegistryError(
          `The source "${this.id}" cannot be reached, so nothing was written: ${this.upstream.location}: ${unreachable}`,
        );
      for (const { key } of [...[...originals.values(), ...unregistered].map(({ file }) => file), ...passed])
        keys.add(key);
    });
    return keys;
  }

  private async apply({ agentKey, fileKey, text }: Write, agent?: IndexedAgent): Promise<AgentRecord> {
    const bytes = Buffer.from(text);
    const isMoved = agent?.mode === 'move';
    try {
      if (!isMoved) await this.upstream.write?.(fileKey, bytes);
    } catch (error) {
      throw new RegistryError(`The source "${this.id}" refused the write: ${describeError(error)}`, { cause: error });
    }
    await this.link.sync((transaction: Transaction, state: SourceState) => {
      // A moved agent's only file is the store's.
      for (const { home, entry } of isMoved ? storedByName(transaction, [agent.id]) : [])
        home.put(entry, contentOf(bytes));
      mirror(
        state,
        state.unregistered.filter(({ file }) => file.key === agentKey),
      );
    });
    return agentRecords([await this.find(agent?.internal.uid ?? agentKey)], this.context)[0] as AgentRecord;
  }
}
