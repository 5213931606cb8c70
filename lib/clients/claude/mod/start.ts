// Follows the conversation's starts and prompts.
import type { Engine, On } from './api.ts';
import { ask } from './bridge.ts';
import { registerCommand } from './command.ts';
import { conversation, setTool } from './conversation.ts';
import { PLACE, replay, resetListings } from './listings.ts';
import { hookPolicy, promptUnderPolicy, startUnderPolicy } from './policy.ts';
import type { Answered } from './protocol.ts';

/** The position of the thread's first prompt. -1 in one that goes on from before. */
let first: number | undefined;

/** The process stays for the first prompt's listings, so Bun starts beside the client and not after it. */
async function start($: Engine, source: string, id: string): Promise<Answered<'start'> | undefined> {
  const continues = source !== 'startup' && source !== 'clear';
  // Until the listings show otherwise. The client goes on starting meanwhile.
  if (!continues) setTool($, true);
  // During a resume the client still gives the id that it started with, and only the event has the right one.
  const answer = await ask($, 'start', { continues, source, session_id: id }, !continues);
  if (source === 'compact') return answer;
  const hasTool = answer?.note.hasTool === true;
  [first, conversation.hides] = continues ? [-1, hasTool] : [undefined, false];
  resetListings(continues, hasTool);
  setTool($, hasTool);
  return answer;
}

export function hookStart(on: On): void {
  // A policy skips this event and the listings alike, so hearing it shows that they can be rewritten.
  on('classic.SessionStart', async ($, e, next) => {
    const isLater = conversation.started !== undefined;
    conversation.canRewrite = true;
    conversation.started = start($, e.source, e.session_id);
    await Promise.all([$.env.set('AGENT_REGISTRY_MOD', e.session_id), isLater && conversation.started]);
    return next(e);
  });

  on('session.start', async ($, e, next) => {
    const [mark, id] = await Promise.all([$.env.get('AGENT_REGISTRY_MOD'), $.session.id(), registerCommand($)]);
    // After a reload the mod has heard no start, but its mark is still there.
    conversation.canRewrite ||= mark === id;
    conversation.started ??= conversation.canRewrite ? start($, 'reload', id) : startUnderPolicy($);
    // These would slow every request, so they are added only where they are needed.
    if (!conversation.canRewrite) hookPolicy(on);
    // The client settles its tools next, so it must be known whether the search is one of them.
    if (!conversation.hasTool) await conversation.started;
    return next(e);
  });

  on('prompt.submit', async ($, e, next) => {
    const [id, position] = await Promise.all([$.session.id(), $.session.turns(), conversation.started]);
    // Esc, /rewind or a blocking hook has taken the first prompt back, and its listings with it.
    const isAgain = first !== undefined && position <= first && !e.turnId;
    const isOurs = conversation.canRewrite && !e.command && (first === undefined || isAgain);
    first ??= position;
    replay.isPrompting = true;
    if (isOurs || !(e.command || e.text.startsWith('<'))) conversation.last = { prompt: e.text, position };
    if (!conversation.canRewrite) await promptUnderPolicy($, isAgain);
    // The prompt hook reads this, and leaves a first prompt to the mod.
    await $.env.set('AGENT_REGISTRY_TURN', `${id} ${isOurs ? 'mod' : position}`);
    const added = [...conversation.owed.splice(0), ...(isOurs ? [PLACE] : [])];
    return next(added.length > 0 ? { ...e, context: [...(e.context ?? []), ...added] } : e);
  });
}
