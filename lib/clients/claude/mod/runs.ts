import type { Engine, On } from './api.ts';
import { configOf } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { release } from './offers.ts';
import { type RunEvent, runEventPath } from './protocol.ts';

/** A count is never worth failing for. */
async function record($: Engine, fields: Omit<RunEvent, 'at'>): Promise<void> {
  const event = { at: Date.now(), ...fields };
  await $.fs.write(runEventPath(await configOf($), event), JSON.stringify(event)).catch(() => undefined);
}

export async function recordSkillUse($: Engine, conversation: Conversation, name: string): Promise<void> {
  const agent = conversation.listed.skill.get(name)?.uid;
  if (!agent) return;
  conversation.runs.push(agent);
  await record($, { event: 'read', agent });
}

/** Counts the runs of our agents, on this machine. */
export function hookRuns(on: On, conversation: Conversation): void {
  const running = new Map<string, string>();

  on('agent.spawn', async ($, e, next) => {
    const started = await next(e);
    release(conversation, e.tool_use_id);
    const stored = [...conversation.registered].find(([, { type }]) => type === e.subagentType)?.[0];
    const agent = stored ?? conversation.listed.agent.get(e.subagentType)?.uid;
    if (agent && started.agentId) {
      running.set(started.agentId, agent);
      conversation.runs.push(agent);
      await record($, { event: 'started', agent, run: started.agentId });
    }
    return started;
  });

  on('turn.complete', async ($, e, next) => {
    const agent = running.get(e.agentId ?? '');
    running.delete(e.agentId ?? '');
    if (agent) await record($, { event: 'ended', agent, run: e.agentId });
    return next(e);
  });
}
