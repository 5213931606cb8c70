// The plugin that runs inside OpenCode. The installer bundles it into one file.
import { asker, NO_SEARCH, Seen, skillBlock } from '../../plugin/ask.ts';
import { type Ask, type ListItem, type Replacements, SEARCH_TOOL } from '../../plugin/protocol.ts';
import { hideAgents } from './agents.ts';
import type { Config, PluginInput, ToolCall, UserMessage } from './api.ts';
import { isBuiltIn, isOurs, type Loaded, listedFor, load, type OfferedLists } from './lists.ts';

interface Conversation {
  seen: Seen;
  /** The command that the next prompt comes from. */
  command?: string;
  /** For its latest message. */
  plan?: OfferedLists & { listing?: Replacements };
}

const textsOf = (items: ListItem[]): string[] => items.map(({ text }) => text);

async function withSkills(system: string, plan: NonNullable<Conversation['plan']>, ask: Ask): Promise<string> {
  const { skills, lists, listing } = plan;
  const [block, shortened] = [skillBlock(textsOf(skills)), listing?.texts.skill];
  if (shortened !== undefined && !system.includes(block)) {
    // OpenCode or another plugin writes the skills in a form that we do not know. They stay, and count as no saving.
    const items = lists.items.map((item) => (item.kind === 'skill' ? { ...item, stays: true } : item));
    plan.listing = (await ask('prompt', { ...lists, items }))?.listing;
  }
  const others = textsOf(skills.filter((item) => !isOurs(item)));
  const entries = shortened === undefined ? others : [...textsOf(skills.filter(isBuiltIn)), shortened];
  return system.replace(block, () => skillBlock(entries));
}

/** Adds the descriptions that the task tool lacks: those of the working set, or with no plan all of them. */
function withAgents(system: string, { plan }: Conversation, hidden: ListItem[]): string {
  const all = plan ? hidden.filter((item) => plan.lists.items.includes(item)) : hidden;
  const described = plan?.listing?.texts.agent ?? textsOf(all).join('\n');
  return described ? `${system}\nAgent types of the task tool:\n${described}` : system;
}

export default async function agentRegistry({ client, directory }: PluginInput): Promise<object> {
  const tell = (message: string, variant: 'info' | 'warning'): void =>
    void client.tui.showToast({ body: { message, variant } }).catch(() => {});
  const ask = asker(directory, (message) => tell(message, 'warning'));
  const conversations = new Map<string, Conversation>();
  let hidden: ListItem[] = [];
  /** OpenCode loads its agents and skills once. When it does so again, it starts its plugins again too. */
  let loaded: Loaded | undefined;

  function conversationOf(id: string): Conversation {
    const conversation = conversations.get(id) ?? { seen: new Seen() };
    conversations.set(id, conversation);
    return conversation;
  }

  /** Also adds a suggestion to the message. */
  async function planFor(
    { message, parts }: UserMessage,
    { seen, command }: Conversation,
  ): Promise<Conversation['plan']> {
    const { id: messageID, sessionID } = message;
    loaded ??= await load(client);
    const { data: session } = await client.session.get({ path: { id: sessionID } });
    const listed = listedFor(message, loaded, hidden, session);
    if (listed.lists.items.length === 0) return listed;
    const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic).map(({ text }) => text);
    // A subagent's prompt is the model's own, which has just chosen.
    const turn = listed.lists.isSubagent ? undefined : seen.turn(command ?? typed.join('\n'));
    const { listing, suggestion: text, note } = (await ask('prompt', { ...listed.lists, turn })) ?? {};
    // Parts are ordered by their ids.
    if (text) parts.push({ id: `${parts.at(-1)?.id}_`, sessionID, messageID, type: 'text', synthetic: true, text });
    if (note) tell(note, 'info');
    return { ...listed, listing };
  }

  return {
    async config(config: Config) {
      hidden = await hideAgents(config, ask);
    },
    async 'command.execute.before'({ command, sessionID }: { command: string; sessionID: string }) {
      conversationOf(sessionID).command = `/${command}`;
    },
    async 'chat.message'(_: unknown, output: UserMessage) {
      const conversation = conversationOf(output.message.sessionID);
      // An error in a hook would fail the user's prompt.
      conversation.plan = await planFor(output, conversation).catch(() => undefined);
      conversation.command = undefined;
    },
    async 'experimental.chat.system.transform'({ sessionID }: { sessionID?: string }, output: { system: string[] }) {
      const [system] = output.system;
      // A title or a summary is asked for with an agent's bare prompt.
      if (!sessionID || !system || loaded?.agents.some(({ prompt }) => prompt === system)) return;
      const conversation = conversationOf(sessionID);
      const shortened = conversation.plan ? await withSkills(system, conversation.plan, ask) : system;
      output.system[0] = withAgents(shortened, conversation, hidden);
    },
    // This runs after the system prompt is final, and before the request's tools are chosen.
    async 'chat.params'({ message }: Pick<UserMessage, 'message'>) {
      if (conversationOf(message.sessionID).plan?.listing?.needsSearch) return;
      message.tools = { ...message.tools, [SEARCH_TOOL.name]: false };
    },
    async 'tool.execute.after'({ tool, sessionID, args }: ToolCall) {
      const { seen, plan } = conversationOf(sessionID);
      const wanted = { skill: `skill ${args?.name}`, task: `agent ${args?.subagent_type}` }[tool];
      const item = plan?.lists.items.find(({ kind, name }) => `${kind} ${name}` === wanted);
      if (typeof args?.filePath === 'string') seen.files.push(args.filePath);
      if (!item) return;
      seen.loaded.push(item.name);
      void ask('used', { conversation: sessionID, item });
    },
    tool: {
      [SEARCH_TOOL.name]: {
        description: SEARCH_TOOL.description,
        args: SEARCH_TOOL.parameters.properties,
        async execute({ query }: { query: string }, { sessionID }: { sessionID: string }) {
          const { plan } = conversationOf(sessionID);
          return (plan && (await ask('search', { ...plan.lists, query }))) ?? NO_SEARCH;
        },
      },
    },
  };
}
