import type { Engine, On, ToolAnswer, ToolCall } from './api.ts';
import { ask } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { SEARCH_TOOL_SPEC } from './protocol.ts';
import { ensureChecked } from './update.ts';

type SearchCall = ToolCall & { query?: unknown };

const UNAVAILABLE = 'Agent Registry did not answer. "agent-registry doctor" says why.';

export async function registerStatusCommand($: Engine): Promise<void> {
  const command = { name: 'agent-registry-status', description: 'Show what Agent Registry saves, suggested and ran' };
  await $.command.register(command).catch(() => undefined);
}

/**
 * The client is slow to register a tool, so this need not wait for the note to be `ready`. The tool is taken back if
 * there is nothing unlisted to find.
 */
export async function registerSearchTool($: Engine, conversation: Conversation, ready?: Promise<void>): Promise<void> {
  const [tool] = await Promise.all([
    // An organisation's policy may refuse it. The names then point to the command instead.
    $.tool
      .register({ ...SEARCH_TOOL_SPEC, isDeferred: false, isReadOnly: true, isConcurrencySafe: true })
      .catch(() => undefined),
    ready,
  ]);
  conversation.hasSearchTool = tool !== undefined && conversation.note?.needsSearch === true;
  if (!conversation.hasSearchTool) await tool?.dispose();
}

async function search($: Engine, conversation: Conversation, { query }: SearchCall): Promise<ToolAnswer> {
  await ensureChecked($, conversation);
  const { limits } = conversation;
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
    const { runs, note, listingChars } = conversation;
    const answer = await ask($, 'status', { runs, hasNote: note !== undefined, listingChars });
    return { text: answer?.text ?? UNAVAILABLE, isTextDisplayOnly: true };
  });
}
