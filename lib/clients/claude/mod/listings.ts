// Shortens the listings by changing their text, and nothing else. The client still loads, checks and runs every item.
import type { Engine, On } from './api.ts';
import { ask } from './bridge.ts';
import { conversation, setTool } from './conversation.ts';
import type { Answered } from './protocol.ts';

/** A first prompt is sent before its listings are known. This keeps the place of its suggestion until they are. */
export const PLACE = 'Agent Registry has no suggestion.';
const MAIN = '';
const ONLY_LISTED = /Only names from the listing \(or that the user typed explicitly\) are valid\./;

/** The loops that were offered the search tool: the main one, and subagents by id. */
const searchers = new Set<string>();
const batches = new Map<string, { texts: string[]; done: Promise<Answered<'listings'> | undefined> }>();
let isFirst = true;
let whole: string[] = [];
/** After a resume the client asks again about what it has sent, which must stay as it was. */
export const replay = { isDue: false, isPrompting: false };

export function resetListings(continues: boolean, hasTool: boolean): void {
  isFirst = !continues;
  replay.isDue = continues;
  if (continues && hasTool) searchers.add(MAIN);
}

async function shorten($: Engine, loop: string, all: string[]): Promise<Answered<'listings'> | undefined> {
  // The client raises a prompt's attachments together, so the others have come by the time that it answers.
  const [commands, model, started] = await Promise.all([$.command.list(), $.session.model(), conversation.started]);
  batches.delete(loop);
  const isMain = loop === MAIN;
  const last = all.some((text) => text.includes(PLACE)) ? conversation.last : undefined;
  const canSearch = conversation.hasTool && searchers.has(loop);
  const fields = { texts: all, commands, model, canSearch, isMain, isFirst: isFirst && isMain, ...last };
  const answer = started && (await ask($, 'listings', fields));
  if (!isMain) return answer;
  if (isFirst) setTool($, answer?.needsSearch === true);
  if (answer?.needsSearch) [conversation.hides, whole] = [true, all.filter((text) => !text.includes(PLACE))];
  isFirst = false;
  return answer;
}

/** Asks Bun once for all of a prompt's attachments. Returns the answer, and this one's place in it. */
async function together($: Engine, { text, agentId: loop = MAIN }: { text: string; agentId?: string }) {
  const texts: string[] = [];
  const batch = batches.get(loop) ?? { texts, done: shorten($, loop, texts) };
  batches.set(loop, batch);
  const at = batch.texts.push(text) - 1;
  return [await batch.done, at] as const;
}

export function hookListings(on: On): void {
  conversation.reveal = () => whole.splice(0).join('\n\n');

  on('tool.offer', { tool: 'agent_registry_search' }, (_, e, next) => {
    searchers.add(e.agentId ?? MAIN);
    return conversation.hasTool ? next(e) : { isOffered: false };
  });

  on('prompt.attachment', { type: ['agent_listing_delta', 'skill_listing'] }, async ($, e, next) => {
    if (replay.isDue && !replay.isPrompting && !e.agentId) return next(e);
    const [answer, at] = await together($, e);
    const text = answer ? answer.texts[at] : e.text;
    return text ? next({ ...e, text }) : { text: null };
  });

  on('prompt.attachment', { type: 'hook_additional_context' }, async ($, e, next) => {
    if (!e.text.includes(PLACE)) return next(e);
    const [answer] = await together($, e);
    const text = e.text.replace(PLACE, () => answer?.suggestion ?? '');
    // With no suggestion, only the client's own opening words may be left.
    return /^[^\n]*: \s*$/.test(text) ? { text: null } : next({ ...e, text });
  });

  on('turn.start', (_, e, next) => {
    replay.isPrompting = false;
    return next(e);
  });

  // This is asked just before a thread's first request, so after the replay.
  on('tool.describe', { tool: 'Skill' }, async (_, e, next) => {
    replay.isDue = false;
    const said = await next(e);
    const valid = 'Names that are listed, that Agent Registry gives or that the user typed are valid.';
    return conversation.hides ? { ...said, description: said.description.replace(ONLY_LISTED, valid) } : said;
  });
}
