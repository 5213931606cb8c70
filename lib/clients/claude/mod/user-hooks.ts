// A stored agent runs under our prefix. The user's hooks on the Agent tool are shown its own name, so that they
// judge it as before. The client does not let a mod change `agent_type`, which the hooks on a subagent get.
import type { On } from './api.ts';
import type { Conversation } from './conversation.ts';

export function hookUserHooks(on: On, { registered }: Conversation): void {
  const ownName = (type: unknown): string | undefined =>
    [...registered.values()].find((agent) => agent.type === type)?.name;

  on('classic.PreToolUse', { tool: 'Agent' }, async (_, e, next) => {
    const name = ownName(e.subagent_type);
    if (!name) return next(e);
    const answer = await next({ ...e, subagent_type: name });
    // The change comes back as the call's new input, and the client knows only the prefixed name.
    const input = answer.updatedInput;
    return input?.subagent_type === name
      ? { ...answer, updatedInput: { ...input, subagent_type: e.subagent_type } }
      : answer;
  });

  on('classic.PostToolUse', { tool_name: 'Agent' }, (_, e, next) => {
    const name = ownName(e.tool_input?.subagent_type);
    return next(name ? { ...e, tool_input: { ...e.tool_input, subagent_type: name } } : e);
  });
}
