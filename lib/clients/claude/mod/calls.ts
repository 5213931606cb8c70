import type { Engine, Next, On, ToolAnswer, ToolCall } from './api.ts';
import { ask } from './bridge.ts';
import { conversation } from './conversation.ts';
import { admitting } from './policy.ts';

/** Runs an agent that the client has no file for, or knows by another name. The client has by now put the call to the user's hooks and rules. */
async function runUnserved(
  $: Engine,
  call: ToolCall,
  name: string,
  next: Next<'tool.call'>,
): Promise<ToolAnswer | undefined> {
  const locked = [(await $.settings.read({ source: 'policy' })).strictPluginOnlyCustomization].flat();
  if (locked.includes(true) || locked.includes('agents')) return undefined;
  const { spec, type } = (await ask($, 'call', { name, isRefused: true })) ?? {};
  const { tool, tool_use_id: _id, agentId, ...input } = call;
  input.subagent_type = spec ? (await $.agent.register(spec)).agent : type;
  if (!input.subagent_type) return undefined;
  // The turn's own list of agents is fixed, but a call that the mod makes sees one registered a moment ago.
  const ran = await admitting({ ...call, ...input }, () =>
    $.agent.call({ tool, input, agentId }, { signal: next.signal }),
  );
  return ran.deny || ran.isError ? { deny: ran.deny ?? ran.text } : { result: ran.result, context: ran.context };
}

/** A call of an agent that the client has passes straight through, unless the setting `enforce` is on. */
export function hookCalls(on: On): void {
  on('tool.call', { tool: 'Agent' }, async ($, e, next) => {
    const [name, started] = [e.subagent_type, await conversation.started];
    const deny = name && started?.enforce && (await ask($, 'call', { name }))?.deny;
    if (deny) return { deny };
    const answer = await admitting(e, () => next(e));
    const isRefused = name && started && answer.isError && /^Agent type .* not found\./.test(answer.text ?? '');
    return (isRefused && (await runUnserved($, e, name, next))) || answer;
  });
}
