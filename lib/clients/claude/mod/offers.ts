// Under an organisation's policy the listing's text is not ours to change. What the policy leaves to a user's mod is
// to withhold the user's own agents. That takes them out of dispatch too, so each call must let its agent through.
import { isHidden } from '../listing/rewrite.ts';
import type { On, ToolCall } from './api.ts';
import { type Conversation, looseName } from './conversation.ts';

export const EVERY_AGENT = '*';

/** Lets an agent through from now on. Returns how to take that back. */
export function admit({ admitted }: Conversation, name: string): () => void {
  const add = (step: number): void => void admitted.set(looseName(name), (admitted.get(looseName(name)) ?? 0) + step);
  add(1);
  return () => add(-1);
}

/**
 * Lets a call's agent through until it has started, or the call has ended. Any request that goes out meanwhile lists
 * that agent, so the time is kept short.
 */
export async function whileAdmitted<T>(
  conversation: Conversation,
  { tool_use_id: id }: ToolCall,
  type: string,
  run: () => Promise<T>,
): Promise<T> {
  conversation.releases.set(id, admit(conversation, type));
  try {
    return await run();
  } finally {
    release(conversation, id);
  }
}

export function release({ releases }: Conversation, callId: string | undefined): void {
  releases.get(callId)?.();
  releases.delete(callId);
}

export function hookOffers(on: On, conversation: Conversation): void {
  const { admitted, listed, shown } = conversation;
  on('agent.offer', (_, e, next) => {
    conversation.offered?.add(e.agent);
    if (conversation.hiding !== 'policy' || e.agentId) return next(e);
    if (!isHidden(e.agent, listed.agent)) shown.add(e.agent);
    if (shown.has(e.agent)) return next(e);
    const isOurs = (listed.agent.get(e.agent)?.listed?.source ?? 'plugin') === e.source;
    const isAdmitted = admitted.size > 0 && (admitted.get(EVERY_AGENT) || admitted.get(looseName(e.agent)));
    return isOurs && !isAdmitted ? { isOffered: false } : next(e);
  });
}
