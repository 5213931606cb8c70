/** What the model does next: call a function, or, in Codex's code mode, run JavaScript that calls tools. */
export type Call = { name: string; args: object } | { script: string };

export interface ModelRequest {
  raw: string;
  /** The instructions and the tools' definitions. A prompt cache needs these to hold still. */
  prefix: string;
  tools: string[];
  /** The text of each message after the instructions, tool results included. */
  messages: string[];
}

type Content = string | { text?: string }[] | null | undefined;

/** A request of either of OpenAI's APIs: Chat Completions has `messages`, and Responses has `input`. */
interface Body {
  instructions?: string;
  tools?: { name?: string; function?: { name: string } }[];
  messages?: { role: string; content: Content }[];
  input?: { role?: string; content?: Content; output?: Content }[];
}

const textOf = (content: Content): string =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('\n');

function summarize(raw: string): ModelRequest {
  const { instructions, tools = [], messages = [], input = [] }: Body = JSON.parse(raw);
  const [system, ...rest] = messages;
  return {
    raw,
    prefix: `${JSON.stringify(tools)}\n${instructions ?? textOf(system?.content)}`,
    tools: tools.map((tool) => tool.function?.name ?? tool.name ?? ''),
    messages: [...rest.map(({ content }) => content), ...input.map((item) => item.content ?? item.output)].map(textOf),
  };
}

function chatEvents(call: Call | undefined, id: string): string[] {
  const wanted = call && 'name' in call && { name: call.name, arguments: JSON.stringify(call.args) };
  const delta = wanted ? { tool_calls: [{ index: 0, id, type: 'function', function: wanted }] } : { content: 'done' };
  const choices = [
    { delta: { role: 'assistant', ...delta } },
    { delta: {}, finish_reason: wanted ? 'tool_calls' : 'stop' },
  ];
  return [...choices.map((choice) => JSON.stringify({ id, choices: [{ index: 0, ...choice }] })), '[DONE]'];
}

function responseItem(call: Call | undefined, id: string): object {
  if (!call) return { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'done' }] };
  if ('script' in call) return { type: 'custom_tool_call', call_id: id, name: 'exec', input: call.script };
  return { type: 'function_call', call_id: id, name: call.name, arguments: JSON.stringify(call.args) };
}

function responseEvents(call: Call | undefined, id: string): string[] {
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: responseItem(call, id) },
    { type: 'response.completed', response: { id } },
  ].map((event) => JSON.stringify(event));
}

/** A stand-in for OpenAI's two APIs on loopback. It records requests, and answers with `calls`, then with "done". */
export function serveMock(calls: Call[]): { url: string; requests: ModelRequest[] } {
  const requests: ModelRequest[] = [];
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    async fetch(http) {
      if (http.method !== 'POST') return Response.json({}, { status: 404 });
      const request = summarize(await http.text());
      const isChat = http.url.endsWith('/chat/completions');
      // A chat request with no tools is the client's own housekeeping, such as a title.
      const isTurn = !isChat || request.tools.length > 0;
      if (isTurn) requests.push(request);
      const events = (isChat ? chatEvents : responseEvents)(
        isTurn ? calls.shift() : undefined,
        `id_${Bun.nanoseconds()}`,
      );
      return new Response(events.map((event) => `data: ${event}\n\n`).join(''), {
        headers: { 'content-type': 'text/event-stream' },
      });
    },
  });
  return { url: `http://127.0.0.1:${server.port}/v1`, requests };
}
