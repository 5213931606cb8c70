import { SEARCH_TOOL } from '../search-tool.ts';
import type { On } from './api.ts';
import { ask } from './bridge.ts';
import { conversation } from './conversation.ts';

export function hookSearch(on: On): void {
  on('tool.list', async (_, e, next) => {
    const { value } = await next(e);
    const tool = { ...SEARCH_TOOL, mcp: false, isReadOnly: true, isConcurrencySafe: true };
    return { value: value && conversation.hasTool ? [...value, tool] : value };
  });

  on('tool.run', { tool: 'agent_registry_search' }, async ($, { query }) => {
    const answer = await ask($, 'search', { query: typeof query === 'string' ? query : '' });
    if (answer) return { result: answer.text };
    const result = `The search is not working. ${conversation.reveal()}`;
    $.ui.invalidate('command.describe');
    return { result };
  });
}
