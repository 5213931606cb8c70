// The extension that runs inside pi. The installer bundles it into one file.
import { asker, NO_SEARCH, Seen, skillBlock, standardEntry } from '../../plugin/ask.ts';
import { type Ask, type ListItem, type Lists, SEARCH_TOOL } from '../../plugin/protocol.ts';

interface Skill {
  name: string;
  description: string;
  filePath: string;
  disableModelInvocation?: boolean;
}

interface RunStart {
  /** Absent when another extension starts the run. */
  prompt?: string;
  systemPrompt: string;
  systemPromptOptions: { skills: Skill[]; sections: Record<string, string>; forceSystemPrompt?: string };
}

interface ToolResult {
  toolName: string;
  input: { path?: string; command?: string };
  isError: boolean;
}

interface Session {
  cwd: string;
  sessionManager: { getSessionId(): string };
  ui: { notify(message: string, level: 'info' | 'warning'): void };
}

/** The part of pi's extension API that is used here. */
interface Pi {
  on(event: 'before_agent_start', handle: (event: RunStart, session: Session) => Promise<object | undefined>): void;
  on(event: 'tool_result', handle: (event: ToolResult) => void): void;
  registerTool(tool: object): void;
  getAllTools(): { name: string }[];
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
const escaped = (text: string): string => text.replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);

/** pi has put the skill's text in the place of `/skill:name`. */
const CALLED_SKILL = /^<skill name="([^"]+)"/;

function itemOf({ name, description, filePath: path }: Skill): ListItem {
  return {
    kind: 'skill',
    name,
    description,
    path,
    text: standardEntry(escaped(name), escaped(description), escaped(path)),
  };
}

/** Changes one section where it can: a whole new prompt would undo what later extensions do to theirs. */
function replaceBlock({ systemPrompt, systemPromptOptions: options }: RunStart, block: string, ours: string): boolean {
  const at = systemPrompt.indexOf(block);
  if (options.forceSystemPrompt !== undefined) {
    options.forceSystemPrompt = systemPrompt.replace(block, () => ours);
    return true;
  }
  const [start, end] = [
    systemPrompt.lastIndexOf('<skills>\n', at),
    systemPrompt.indexOf('\n</skills>', at + block.length),
  ];
  if (start < 0 || end < 0 || !options.sections) return false;
  options.sections.skills = systemPrompt.slice(start + '<skills>\n'.length, end).replace(block, () => ours);
  return true;
}

export default function agentRegistry(pi: Pi): void {
  // pi loads its extensions anew for each conversation.
  const seen = new Seen();
  let current: { lists: Lists; ask: Ask } | undefined;

  pi.registerTool({
    ...SEARCH_TOOL,
    label: 'Search skills',
    defaultActive: false,
    annotations: { readOnlyHint: true, openWorldHint: false },
    async execute(_: string, { query }: { query: string }) {
      const text = (await current?.ask('search', { ...current.lists, query })) ?? NO_SEARCH;
      return { content: [{ type: 'text', text }], details: {} };
    },
  });

  pi.on('before_agent_start', async (event, { cwd, sessionManager, ui }) => {
    const skills = event.systemPromptOptions?.skills ?? [];
    const items = skills.filter((skill) => !skill.disableModelInvocation).map(itemOf);
    const block = skillBlock(items.map(({ text }) => text));
    const canSearch = pi.getAllTools().some(({ name }) => name === SEARCH_TOOL.name);
    const lists = { conversation: sessionManager.getSessionId(), items, canSearch };
    const ask = asker(cwd, (message) => ui.notify(message, 'warning'));
    // The block is missing if the model cannot read files, or if pi or an extension writes it in another form.
    current = event.systemPrompt.includes(block) ? { lists, ask } : undefined;

    const called = CALLED_SKILL.exec(event.prompt ?? '')?.[1];
    const turn = event.prompt ? seen.turn(called ? `/${called}` : event.prompt) : undefined;
    const { listing, suggestion, note } = (await current?.ask('prompt', { ...lists, turn })) ?? {};
    const isShortened =
      listing?.texts.skill !== undefined && replaceBlock(event, block, skillBlock([listing.texts.skill]));
    const needsSearch = isShortened && listing.needsSearch;
    const others = pi.getActiveTools().filter((name) => name !== SEARCH_TOOL.name);
    if (needsSearch !== pi.getActiveTools().includes(SEARCH_TOOL.name))
      pi.setActiveTools(needsSearch ? [...others, SEARCH_TOOL.name] : others);
    if (note) ui.notify(note, 'info');
    return suggestion ? { message: { customType: 'agent-registry', content: suggestion, display: false } } : undefined;
  });

  pi.on('tool_result', ({ toolName, input, isError }) => {
    if (isError || !current) return;
    const { conversation, items } = current.lists;
    const read = { read: input.path, bash: input.command }[toolName];
    const item = items.find(({ path }) => path && read?.includes(path));
    if (!item && typeof input.path === 'string') seen.files.push(input.path);
    if (!item || seen.loaded.includes(item.name)) return;
    seen.loaded.push(item.name);
    void current.ask('used', { conversation, item });
  });
}
