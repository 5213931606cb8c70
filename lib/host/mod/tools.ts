import type { Engine, On, ToolCall } from './api.ts';
import { ask } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { SEARCH_TOOL_SPEC } from './protocol.ts';

const UNAVAILABLE = 'Agent Registry did not answer. "agent-registry doctor" says why.';

/** The search tool for Claude, where there is something unlisted to find, and the status command for the user. */
export async function registerTools($: Engine, conversation: Conversation): Promise<void> {
  if (!conversation.note) return;
  await $.command
    .register({ name: 'agent-registry-status', description: 'Show what Agent Registry saves, suggested and ran' })
    .catch(() => undefined);
  if (!conversation.note.needsSearch) return;
  try {
    await $.tool.register({ ...SEARCH_TOOL_SPEC, isDeferred: false, isReadOnly: true, isConcurrencySafe: true });
    conversation.hasSearchTool = true;
  } catch {
    // An organisation's policy may refuse it. The names then point to the command instead.
  }
}

export function hookTools(on: On, conversation: Conversation): void {
  // Answered at this event, the call needs no permission.
  on<ToolCall & { query?: unknown }>('tool.call', { tool: 'mcp__agent-registry__search' }, async ($, e) => {
    const answer = await ask($, 'search', {
      query: typeof e.query === 'string' ? e.query : '',
      limits: conversation.limits,
    });
    return answer ? { result: answer.text } : { deny: UNAVAILABLE };
  });

  on('command.run', { command: 'agent-registry-status' }, async ($) => {
    const answer = await ask($, 'status', { runs: conversation.runs });
    return { text: answer?.text ?? UNAVAILABLE, isTextDisplayOnly: true };
  });
}
