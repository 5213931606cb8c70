// Runs the agents that the client has no file for, by registering them with it.
import { denyingRule } from '../deny-rules.ts';
import type { AgentCall, Engine, Next, ToolAnswer } from './api.ts';
import { ask } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { whileAdmitted } from './offers.ts';
import type { Item, StoredSpec } from './protocol.ts';
import { ensureChecked, withClientSettings } from './update.ts';

/** The client's time to register grows with the square: 0.4 s for 300, and 4 s for 1,000. */
const MOST_AT_START = 50;
const MOST_IN_BACKGROUND = 400;

type NextCall = Next<AgentCall, ToolAnswer>;

async function register(
  $: Engine,
  conversation: Conversation,
  { uid, name, spec }: StoredSpec,
  moved?: string,
): Promise<string> {
  const { agent: type } = await $.agent.register(spec);
  conversation.registered.set(uid, { type, name, moved });
  return type;
}

async function registerAll($: Engine, conversation: Conversation, items: Item[]): Promise<void> {
  const answer = items.length > 0 ? await ask($, 'specs', { uids: items.map(({ uid }) => uid) }) : undefined;
  const hashes = new Map(items.map(({ uid, moved }) => [uid, moved]));
  for (const agent of answer?.agents ?? [])
    await register($, conversation, agent, hashes.get(agent.uid)).catch(() => undefined);
}

/** Subagents and workflows see only the agent types that were there before the turn, so moved ones are registered early. */
export async function registerMoved($: Engine, conversation: Conversation, isInteractive: boolean): Promise<void> {
  const moved = conversation.items.filter((item) => item.moved && conversation.canCall(item));
  await registerAll($, conversation, moved.slice(0, MOST_AT_START));
  if (isInteractive)
    $.clock.after(0, () => registerAll($, conversation, moved.slice(MOST_AT_START, MOST_IN_BACKGROUND)));
}

/** The type under which a moved agent is registered, unless its file has changed since. */
export function registeredType({ registered }: Conversation, item: Item): string | undefined {
  const known = registered.get(item.uid);
  return item.moved && known?.moved === item.moved ? known.type : undefined;
}

/** Passes a call on to the client, as this type. */
export function callAs(conversation: Conversation, call: AgentCall, type: string, next: NextCall): Promise<ToolAnswer> {
  const passed = type === call.subagent_type ? call : { ...call, subagent_type: type };
  return whileAdmitted(conversation, call, type, () => next(passed));
}

/** Whether a rule that was added during the conversation denies it. The client would see only our prefixed name. */
export async function isDeniedNow($: Engine, conversation: Conversation, item: Item): Promise<boolean> {
  return denyingRule((await withClientSettings($, conversation.limits)).deny, 'agent', item.names) !== undefined;
}

/** Asks Bun what a name means, and runs that. Undefined when Bun has no answer. */
export async function runFromStore(
  $: Engine,
  conversation: Conversation,
  call: AgentCall,
  available: string[],
  next: NextCall,
): Promise<ToolAnswer | undefined> {
  await ensureChecked($, conversation);
  const limits = await withClientSettings($, conversation.limits);
  const answer = await ask($, 'call', { name: call.subagent_type ?? '', available, limits });
  if (!answer || 'deny' in answer) return answer;
  if ('rename' in answer) return callAs(conversation, call, answer.rename, next);

  const type = await register($, conversation, answer);
  const { tool, tool_use_id: _, agentId, ...input } = call;
  // The turn's own list of agent types is fixed, but a call that the mod makes sees one registered a moment ago.
  const ran = await whileAdmitted(conversation, call, type, () =>
    $.agent.call({ tool, input: { ...input, subagent_type: type }, agentId }, { signal: next.signal }),
  );
  if (ran.deny || ran.isError) return { deny: ran.deny ?? ran.text?.replace(/ Available agents: .*/s, '') };
  return { result: ran.result, context: ran.context };
}
