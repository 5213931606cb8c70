// The registry as an MCP server. Only the `mcp` command loads this, and with it the SDK.
import { readFileSync } from 'node:fs';
import { type CallToolResult, McpServer, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { Directory } from '../catalog/directory.ts';
import { fitLine } from '../catalog/line.ts';
import { type IndexedAgent, isShadowed, isSuggestible, type Kind, textPath } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import { findAgents } from '../governance/discovery.ts';
import type { Context } from '../platform/context.ts';
import { decode } from '../platform/decode.ts';
import { describeError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { VERSION } from '../platform/package.ts';
import { plainLine } from '../platform/text.ts';
import { currentIndex } from '../store/index/current.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { clientName, recordUse } from '../store/use/record.ts';

const RESULTS = 5;
const LINE_CHARS = 300;
const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

/** Any model can use what `get` prints, so it is enough that some client would offer it. */
const canOffer = (record: IndexedAgent): boolean =>
  !isShadowed(record) && isSuggestible(record, { client: record.clients?.[0] });

function search(index: RegistryIndex, query: string, context: Context, client?: string): string {
  const { found } = findAgents(index, query, context.now(), { kind: 'all', client, limit: RESULTS * 10 });
  const lines = found
    .filter(({ agent }) => canOffer(agent))
    .slice(0, RESULTS)
    .map(({ agent, score }) => `${fitLine(agent, score, LINE_CHARS)} (${agent.kind}: ${plainLine(agent.path)})`);
  if (lines.length === 0) return 'Nothing matches. Try the words that a description would use.';
  return [...lines, 'A score is a confidence; under 0.5, judge by the summary. The get tool prints one.'].join('\n');
}

/** The name is only ever compared with the records' names, so it cannot reach any other file. */
async function get(index: RegistryIndex, name: string, kind: Kind | undefined, context: Context): Promise<string> {
  const exact = index.byId(name, kind ?? 'agent') ?? index.byId(name, kind ?? 'skill');
  const record = exact ?? new Directory(index.agents(kind ?? 'all'), kind ?? 'all').one(name, 'whole');
  const content = host.expand(decode(readFileSync(textPath(record))), record);
  await recordUse(context, [{ event: 'used', kind: record.kind, name: clientName(record) }]);
  return `${record.kind} ${plainLine(record.id)}, from ${plainLine(record.path)}\n\n${content}`;
}

function createServer(context: Context, client?: string): McpServer {
  const server = new McpServer({ name: 'agent-registry', version: VERSION });
  const subject = client ? 'skills' : 'skills and agents';
  /** Each call sees the files as they are then. */
  const answer = async (text: (index: RegistryIndex) => string | Promise<string>): Promise<CallToolResult> => {
    try {
      return { content: [{ type: 'text', text: await text((await currentIndex(context)).index) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: describeError(error) }], isError: true };
    }
  };
  const query = z.string().trim().min(1).max(LIMITS.queryChars).describe('The task, or a name');
  const name = z.string().trim().min(1).max(LIMITS.nameChars).describe('An id or a name, as search gives it');
  const kind = z.enum(['agent', 'skill']).optional().describe('Needed only where one of each has the name');
  server.registerTool(
    'search',
    { description: `Finds the installed ${subject} that fit a task.`, inputSchema: { query }, annotations: READ_ONLY },
    (input) => answer((index) => search(index, input.query, context, client)),
  );
  server.registerTool(
    'get',
    { description: `Prints one of the installed ${subject}.`, inputSchema: { name, kind }, annotations: READ_ONLY },
    (input) => answer((index) => get(index, input.name, input.kind, context)),
  );
  return server;
}

/** Serves on stdin and stdout until the client closes them. */
export function serveMcp(context: Context, client?: string): Promise<void> {
  const transport = new StdioServerTransport();
  serveStdio(() => createServer(context, client), {
    transport,
    // The SDK only reports JSON that is no JSON-RPC message, which would leave its sender waiting.
    onerror(error) {
      if (error.name !== 'ZodError') return;
      void transport.send({
        jsonrpc: '2.0',
        error: { code: ProtocolErrorCode.InvalidRequest, message: 'Invalid Request' },
      });
    },
  });
  return new Promise((resolve) => process.stdin.once('close', resolve));
}
