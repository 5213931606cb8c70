import { describe, expect, test } from 'bun:test';
import { openRegistry } from '../../lib/index.ts';
import { transcript } from '../support/history.ts';
import { useWorlds } from '../support/world.ts';
import { KINDS } from './kinds.ts';

const world = useWorlds();
const INPUT = { name: 'gamma', description: 'Made here', prompt: 'You are gamma.' };

describe.each(Object.entries(KINDS))('%s', (_, kind) => {
  async function synced() {
    const w = world();
    await kind.put(w, 'alpha', 'Bakes sourdough');
    await kind.put(w, 'beta', 'Tunes pianos');
    await kind.add?.(w);
    const registry = await openRegistry({ cwd: w.project, env: w.env });
    const source = kind.connect?.(w, registry) ?? registry.sources.get(kind.id);
    await source.sync();
    const [alpha, beta] = await source.listAgents();
    return { w, registry, source, alpha, beta };
  }

  test('sync mirrors the upstream, is idempotent, and leaves tombstones', async () => {
    const { w, registry, source, alpha, beta } = await synced();
    expect(alpha).toMatchObject({
      sourceId: kind.id,
      description: 'Bakes sourdough',
      state: 'idle',
      status: 'active',
      archivedAt: null,
      teamId: null,
    });
    expect(await source.sync()).toEqual({
      upserted: 0,
      archived: 0,
      durationMs: expect.any(Number),
      at: expect.any(String),
    });
    expect(await source.health()).toEqual({ ok: true, connection: 'connected', lastSyncedAt: expect.any(String) });
    expect((await registry.search('sourdough'))[0].id).toBe(alpha.name);

    await kind.put(w, 'alpha', 'Bakes rye');
    await kind.put(w, 'delta', 'Arrives late');
    await kind.drop(w, 'beta');
    expect(await source.sync()).toMatchObject({ upserted: 2, archived: 1 });
    expect(await source.getAgent(alpha.id)).toMatchObject({ description: 'Bakes rye' });
    // A plugin's agents are read in place, so nothing of one is left to archive.
    const tombstones = kind.id.startsWith('plugin:')
      ? []
      : [{ id: beta.id, state: 'archived', archivedAt: expect.any(String) }];
    expect([(await source.getAgent(beta.sourceAgentId)) ?? []].flat()).toMatchObject(tombstones);
    expect([(await source.listAgents()).length, (await source.listAgents({ includeArchived: true })).length]).toEqual([
      2,
      2 + tombstones.length,
    ]);
    expect(await source.getAgent('nobody')).toBeNull();
  });

  test('while the upstream is gone writes fail, only an added source answers, and then all is back', async () => {
    const { w, registry, source, alpha } = await synced();
    kind.cut(w);
    expect(await source.sync()).toMatchObject({ upserted: 0, archived: kind.isAdded ? 0 : 2 });
    expect(await source.health()).toMatchObject({ ok: false, connection: 'disconnected', message: expect.any(String) });
    expect(await source.listAgents()).toHaveLength(kind.isAdded ? 2 : 0);
    if (kind.isAdded) {
      expect(await source.readFile(alpha.id)).toContain('Bakes sourdough');
      expect((await registry.get(alpha.name)).content).toContain('Bakes sourdough');
    }
    await expect(source.createAgent(INPUT)).rejects.toThrow(kind.writable ? /cannot be reached/ : /read-only/);
    kind.mend(w);
    await source.sync();
    expect([(await source.health()).ok, (await source.listAgents()).length]).toEqual([true, 2]);
  });

  test("pins, teams and overrides are the user's, and survive a sync", async () => {
    const { w, source, alpha } = await synced();
    const teams = { bakers: { name: 'Bakers', leader: alpha.name, members: [alpha.name] } };
    w.write('~/.claude/agent-registry/settings.json', {
      pins: [alpha.name],
      teams,
      overrides: { [alpha.name]: { status: 'standby', capabilities: ['bread'] } },
    });
    await kind.put(w, 'alpha', 'Bakes rye');
    await source.sync();
    expect(await source.getAgent(alpha.id)).toMatchObject({
      description: 'Bakes rye',
      pinned: true,
      teamId: 'bakers',
      capabilities: ['bread'],
      state: 'sleeping',
    });
    expect(await source.listTeams()).toEqual([
      {
        id: 'bakers',
        name: 'Bakers',
        leaderAgentId: alpha.id,
        isArchived: false,
        agentCount: 1,
        createdAt: expect.any(String),
        updatedAt: expect.any(String),
      },
    ]);
  });

  test(
    kind.writable ? 'writes reach the upstream, and are mirrored' : 'every write is refused as read-only',
    async () => {
      const { source, alpha } = await synced();
      if (!kind.writable) {
        for (const write of [
          () => source.updateAgent(alpha.id, INPUT),
          () => source.archiveAgent(alpha.id),
          () => source.writeFile(alpha.id, undefined, 'x'),
        ]) {
          await expect(write()).rejects.toThrow(/read-only/);
        }
        return;
      }
      const made = await source.createAgent(INPUT);
      await expect(source.createAgent(INPUT)).rejects.toThrow(/already has/);
      expect(await source.updateAgent(made.id, { prompt: 'You are changed.' })).toMatchObject({ id: made.id });
      const file = made.runtime === 'workspace' ? 'SOUL.md' : undefined;
      await source.writeFile(made.id, file, (await source.readFile(made.id, file)).replace('Made here', 'Rewritten'));
      await source.archiveAgent(alpha.id);
      expect(await source.sync()).toMatchObject({ upserted: 0, archived: 0 });
      expect(await source.readFile(made.id)).toMatch(/(?=[\s\S]*Rewritten)(?=[\s\S]*You are changed)/);
      expect((await source.getAgent(alpha.id)).state).toBe('archived');
      await expect(source.readFile(made.id, '../../secret')).rejects.toThrow(/secret/);
    },
  );

  test('events follow the upstream and the runs of agents, until it stops', async () => {
    const { w, source, alpha, beta } = await synced();
    const events = source.events()[Symbol.asyncIterator]();
    const next = async (type) => {
      if (!kind.watched && type !== 'agent-status') await source.sync();
      for (;;) {
        const { value } = await events.next();
        if (value.type === type) return value;
      }
    };
    await source.start();
    try {
      await next('sync-complete');
      await kind.put(w, 'alpha', 'Bakes rye');
      expect((await next('agent-upserted')).agent).toMatchObject({ id: alpha.id, description: 'Bakes rye' });
      await kind.drop(w, 'beta');
      expect((await next('agent-archived')).agentId).toBe(beta.id);

      const call = { type: 'tool_use', id: 'run1', name: 'Agent', input: { subagent_type: alpha.name } };
      const conversation = transcript(w).row('assistant', [call]);
      expect(await next('agent-status')).toMatchObject({ agentId: alpha.id, state: 'running' });
      expect(await source.listSessions()).toMatchObject([
        { sourceId: kind.id, sourceSessionId: expect.any(String), agentId: alpha.id, status: 'active' },
      ]);
      const run = { agentType: alpha.name, toolUseId: 'run1', finished: true };
      w.write(`${conversation.path.replace('.jsonl', '')}/subagents/agent-1.meta.json`, run);
      expect(await source.listSessions()).toMatchObject([{ status: 'closed' }]);

      kind.cut(w);
      expect((await next('connection')).connection).toBe('reconnecting');
      kind.mend(w);
      expect((await next('connection')).connection).toBe('connected');
    } finally {
      await source.stop();
    }
    expect((await Array.fromAsync({ [Symbol.asyncIterator]: () => events })).at(-1)).toEqual({
      type: 'connection',
      connection: 'disconnected',
    });
  });
});
