/** A content block of the Messages API. */
export type Block = { type: 'text'; text: string } | { type: 'tool_use'; name: string; input: object };
/** One answer of the model. A function gets the request, for an answer that needs an id from an earlier result. */
export type Step = Block | Block[] | ((request: ApiRequest) => Block | Block[]);

export interface ApiRequest {
  /** When it arrived, by `performance.now()`. */
  at: number;
  raw: string;
  bytes: number;
  /** Set on a subagent's request. */
  subagent: string | null;
  model: string;
  system: string;
  tools: string[];
  effort?: string | number;
  /** The text of the messages so far, without tool calls and their results. */
  text: string;
  /** The text of each tool result so far. A failed one starts with `ERROR`. */
  results: string[];
}

interface Part {
  type: string;
  text?: string;
  is_error?: boolean;
  content?: string | Part[];
}

interface Body {
  model: string;
  system?: Part[];
  tools?: { name: string }[];
  output_config?: { effort?: string | number };
  messages: { content: string | Part[] }[];
}

export const reply = (text: string): Block => ({ type: 'text', text });
export const useTool = (name: string, input: object): Block => ({ type: 'tool_use', name, input });
export const SEARCH_TOOL = 'agent_registry_search';
export const search = (query: string): Block => useTool(SEARCH_TOOL, { query });
export const callAgent = (type: string, more: object = {}): Block =>
  useTool('Agent', {
    subagent_type: type,
    description: 'A task',
    prompt: 'THE_TASK',
    run_in_background: false,
    ...more,
  });

const textOf = (content: Part['content']): string =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('\n');

function summarize(raw: string, headers: Headers): ApiRequest {
  const body: Body = JSON.parse(raw);
  const parts = body.messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  return {
    at: performance.now(),
    raw,
    bytes: Buffer.byteLength(raw),
    subagent: headers.get('x-claude-code-agent-id'),
    model: body.model,
    system: textOf(body.system),
    tools: (body.tools ?? []).map(({ name }) => name),
    effort: body.output_config?.effort,
    text: body.messages.map(({ content }) => textOf(content)).join('\n'),
    results: parts
      .filter(({ type }) => type === 'tool_result')
      .map((part) => (part.is_error ? 'ERROR ' : '') + textOf(part.content)),
  };
}

function eventStream(blocks: Block[], model: string): string {
  const events: [string, object][] = [
    [
      'message_start',
      {
        message: {
          id: `msg_${crypto.randomUUID()}`,
          type: 'message',
          role: 'assistant',
          model,
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
    ],
  ];
  for (const [index, block] of blocks.entries()) {
    const [opening, delta] =
      block.type === 'text'
        ? [
            { ...block, text: '' },
            { type: 'text_delta', text: block.text },
          ]
        : [
            { ...block, id: `toolu_${crypto.randomUUID()}`, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
          ];
    events.push(
      ['content_block_start', { index, content_block: opening }],
      ['content_block_delta', { index, delta }],
      ['content_block_stop', { index }],
    );
  }
  const stop_reason = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
  events.push(['message_delta', { delta: { stop_reason }, usage: { output_tokens: 1 } }], ['message_stop', {}]);
  return events.map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`).join('');
}

/** A stand-in for the Messages API on loopback. It records each request, and answers from two scripts, then with "done". */
export class MockApi {
  readonly requests: ApiRequest[] = [];
  main: Step[] = [];
  subagents: Step[] = [];

  private readonly server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch: async (http) => {
      if (new URL(http.url).pathname !== '/v1/messages') return Response.json({}, { status: 404 });
      const request = summarize(await http.text(), http.headers);
      this.requests.push(request);
      // A request with no tools is the client's own housekeeping, such as a title.
      const script = request.subagent ? this.subagents : request.tools.length > 0 ? this.main : [];
      const step = script.shift() ?? reply('done');
      const blocks = [typeof step === 'function' ? step(request) : step].flat();
      return new Response(eventStream(blocks, request.model), { headers: { 'content-type': 'text/event-stream' } });
    },
  });

  get url(): string {
    return `http://127.0.0.1:${this.server.port}`;
  }

  close(): void {
    void this.server.stop(true);
  }
}
