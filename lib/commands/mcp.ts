import { defineCommand } from './cli/command.ts';
import { CLIENT_OPTION } from './cli/shared.ts';

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'An MCP client starts this, and talks to it on stdin and stdout. Its tools are "search" and "get".',
  options: CLIENT_OPTION,
  async run({ context, flags }) {
    await (await import('../api/mcp.ts')).serveMcp(context, flags.client);
    return { bytes: new Uint8Array() };
  },
});
