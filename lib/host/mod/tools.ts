import type { Engine, On, ToolAnswer, ToolCall } from './api.ts';
import { ask } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { SEARCH_TOOL_SPEC } from './protocol.ts';

type SearchCall = ToolCall & { query?: unknown };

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

async function search($: Engine, { limits }: Conversation, { query }: SearchCall): Promise<ToolAnswer> {
  const answer = await ask($, 'search', { query: typeof query === 'string' ? query : '', limits });
  return answer ? { result: answer.text } : { deny: UNAVAILABLE };
}

export function hookTools(on: On, conversation: Conversation): void {
  // Answered at `tool.call`, the search needs no permission. A policy has every call wait for its permission check,
  // so there it is answered at `tool.run`, which comes after that.
  on<SearchCall>('tool.call', { tool: 'mcp__agent-registry__search' }, ($, e, next) =>
    conversation.hiding === 'policy' ? next(e) : search($, conversation, e),
  );
  on<SearchCall>('tool.run', { tool: 'mcp__agent-registry__search' }, ($, e) => search($, conversation, e));

  on('command.run', { command: 'agent-registry-status' }, async ($) => {
    const answer = await ask($, 'status', { runs: conversation.runs });
    return { text: answer?.text ?? UNAVAILABLE, isTextDisplayOnly: true };
  });
}
