import { namesText } from '../listing/names.ts';
import type { Engine, On } from './api.ts';
import type { Conversation } from './conversation.ts';
import { hookOffers } from './offers.ts';
import type { Note } from './protocol.ts';
import { recordSkillUse } from './runs.ts';
import { registerMoved } from './stored.ts';
import { registerTools } from './tools.ts';
import { applyNote, askNote, refresh, saveStart, takeNote } from './update.ts';

/** How long a prompt waits for the refresh that the one before it began. A person types for longer than that takes. */
const PATIENCE_MS = 2000;

/** Lets our command hooks know that the mod serves this conversation, and how. */
async function mark($: Engine, conversation: Conversation, id: string): Promise<void> {
  if (id !== conversation.id) conversation.runs = [];
  conversation.id = id;
  await Promise.all([$.env.set('AGENT_REGISTRY_MOD', id), $.env.set('AGENT_REGISTRY_HIDING', conversation.hiding)]);
}

async function begin($: Engine, conversation: Conversation, note: Note | undefined): Promise<void> {
  await applyNote($, conversation, note);
  conversation.owesNames = conversation.hiding === 'policy' && note !== undefined && !note.continues;
}

/** Under a policy the names come with a prompt, since they cannot stand in the listing. */
function owedNames(conversation: Conversation): string[] {
  const { note, items, canCall, hasSearchTool } = conversation;
  if (!conversation.owesNames || !note) return [];
  conversation.owesNames = false;
  const named = items.filter((item) => canCall(item) && (item.listed || !note.storedAreNamed));
  const text = namesText(named, 'agent', { labels: note.labels, command: hasSearchTool ? undefined : note.command });
  return text ? [text] : [];
}

/** A main agent with an `Agent(…)` list is offered only those, and so not the built-in general one. */
async function learnMainAgentsList($: Engine, conversation: Conversation): Promise<void> {
  const { offered, note, loaded, limits } = conversation;
  if (!offered?.size || offered.has('general-purpose') || limits.only) return;
  conversation.update(note, loaded, { ...limits, only: [...offered] });
  await saveStart($, conversation);
}

/** Follows the conversation's starts and prompts. */
export function hookStart(on: On, conversation: Conversation): void {
  let [hasStarted, isFirstPrompt] = [false, true];
  let startHook: Promise<unknown> = Promise.resolve();

  // A policy skips this event and the listing's rewrite alike, so hearing it shows that the rewrite will work.
  on('classic.SessionStart', async ($, e, next) => {
    conversation.hiding = 'listing';
    const ran = mark($, conversation, e.session_id).then(() => next(e));
    startHook = ran.catch(() => undefined);
    const result = await ran;
    if (hasStarted) await begin($, conversation, await takeNote($, e.session_id));
    isFirstPrompt = true;
    return result;
  });

  on('session.start', async ($, e, next) => {
    await startHook;
    const [id, root, { agentType }] = await Promise.all([$.session.id(), $.session.root(), $.session.info()]);
    // After a reload of the mod no SessionStart comes, but its mark is still there.
    if ((await $.env.get('AGENT_REGISTRY_MOD')) === id && (await $.env.get('AGENT_REGISTRY_HIDING')) === 'listing')
      conversation.hiding = 'listing';
    await mark($, conversation, id);
    await $.env.set('AGENT_REGISTRY_PROJECT', root);
    await begin($, conversation, (await takeNote($, id)) ?? (await askNote($, conversation)));
    hasStarted = true;
    if (agentType) conversation.offered = new Set();
    // This hook is asked about every agent before every request, so it is added only where it is needed.
    if (conversation.note && (conversation.hiding === 'policy' || agentType)) hookOffers(on, conversation);
    await Promise.all([registerTools($, conversation), registerMoved($, conversation, e.isInteractive)]);
    return next(e);
  });

  on('prompt.submit', async ($, e, next) => {
    if (conversation.hiding === 'policy') {
      // The mod hears of no `/clear` or compaction here, but the start hook leaves a note at each.
      await mark($, conversation, await $.session.id());
      const note = await takeNote($, conversation.id);
      if (note) await begin($, conversation, note);
    }
    if (!isFirstPrompt) {
      await Promise.race([conversation.updating, $.clock.sleep(PATIENCE_MS)]);
      $.clock.after(0, () => refresh($, conversation));
    }
    isFirstPrompt = false;
    await learnMainAgentsList($, conversation);
    if (e.command) await recordSkillUse($, conversation, e.command.name);
    const names = owedNames(conversation);
    return next(names.length > 0 ? { ...e, context: [...(e.context ?? []), ...names] } : e);
  });
}
