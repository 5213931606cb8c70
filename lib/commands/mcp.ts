import { CLIENTS } from '../clients/clients.ts';
import { defineCommand, oneOf } from './cli/command.ts';

const parseClient = oneOf(CLIENTS.flatMap(({ id, skills }) => (skills ? id : [])));

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'An MCP client starts this, and talks to it on stdin and stdout. Its tools are "search" and "get".',
  options: {
    client: { value: 'NAME', help: 'Search only the skills that this client loads', parse: parseClient },
  },
  async run({ context, flags }) {
    await (await import('../api/mcp.ts')).serveMcp(context, flags.client);
    return { bytes: new Uint8Array() };
  },
});
