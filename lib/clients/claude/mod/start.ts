import { namesText } from '../listing/names.ts';
import type { ClassicStart, Engine, On } from './api.ts';
import { ask } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { hookOffers } from './offers.ts';
import type { Item, Note } from './protocol.ts';
import { recordSkillUse } from './runs.ts';
import { registerMoved } from './stored.ts';
import { registerSearchTool, registerStatusCommand } from './tools.ts';
import { applyNote, askNote, refresh, saveStart, takeNote } from './update.ts';
import { notePrompt } from './withdrawn.ts';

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
  conversation.hasListedSkills = false;
  conversation.listingChars = undefined;
  conversation.prompts = [];
  conversation.owesNames = conversation.hiding === 'policy' && note !== undefined && !note.continues;
}

/** After `/clear` there may be something to find that was not there at the first start, or an index at last. */
async function addMissingSearchTool($: Engine, conversation: Conversation): Promise<void> {
  if (conversation.note?.needsSearch && !conversation.hasSearchTool) await registerSearchTool($, conversation);
}

/** Under a policy the names come with a prompt, since they cannot stand in the listing. */
function owedNames(conversation: Conversation): string[] {
  const { note, items, canCall, hasSearchTool, shown } = conversation;
  if (!conversation.owesNames || !note) return [];
  conversation.owesNames = false;
  const isOwed = ({ listed }: Item): boolean => (listed ? !shown.has(listed.name) : !note.storedAreNamed);
  const named = items.filter((item) => canCall(item) && isOwed(item));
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

/**
 * Does the start hook's work from here, where it can run beside the client's own start-up. The answer is held until
 * `clientIsUp`, since before that the client cannot say what it has loaded.
 */
async function start(
  $: Engine,
  conversation: Conversation,
  { source, agent_type }: ClassicStart,
  clientIsUp: Promise<void>,
): Promise<void> {
  const { note, systemMessage } = (await ask($, 'start', { source, agent_type })) ?? {};
  await clientIsUp;
  for (const line of systemMessage?.split('\n') ?? []) $.ui.log(line.replace(/^Agent Registry: /, ''));
  await begin($, conversation, note);
}

/** Under a policy the start hook has run by itself. After a reload of the mod it has not, but our mark is still there. */
async function join($: Engine, conversation: Conversation): Promise<void> {
  const id = await $.session.id();
  if ((await $.env.get('AGENT_REGISTRY_MOD')) === id && (await $.env.get('AGENT_REGISTRY_HIDING')) === 'listing')
    conversation.hiding = 'listing';
  await mark($, conversation, id);
  await begin($, conversation, (await takeNote($, id)) ?? (await askNote($, conversation)));
}

/** Under a policy the mod is told of no later start, but the start hook leaves a note at each. Returns whether it had. */
async function catchUpUnderPolicy($: Engine, conversation: Conversation): Promise<boolean> {
  if (conversation.hiding !== 'policy') return false;
  await mark($, conversation, await $.session.id());
  const note = await takeNote($, conversation.id);
  if (!note) return false;
  await begin($, conversation, note);
  await addMissingSearchTool($, conversation);
  return true;
}

/** Follows the conversation's starts and prompts. */
export function hookStart(on: On, conversation: Conversation): void {
  let [hasStarted, isFirstPrompt] = [false, true];
  let starting: Promise<void> | undefined;
  const clientIsUp = Promise.withResolvers<void>();

  // A policy skips this event and the listing's rewrite alike, so hearing it shows that the rewrite will work.
  on('classic.SessionStart', async ($, e, next) => {
    conversation.hiding = 'listing';
    isFirstPrompt = true;
    const marked = mark($, conversation, e.session_id);
    starting = start($, conversation, e, clientIsUp.promise).catch(() => undefined);
    await Promise.all([marked, hasStarted && starting]);
    if (hasStarted) await addMissingSearchTool($, conversation);
    return next(e);
  });

  on('session.start', async ($, e, next) => {
    clientIsUp.resolve();
    const [root, { agentType }] = await Promise.all([$.session.root(), $.session.info()]);
    const ready = starting ?? join($, conversation);
    await Promise.all([
      registerSearchTool($, conversation, ready),
      registerStatusCommand($),
      $.env.set('AGENT_REGISTRY_PROJECT', root),
    ]);
    hasStarted = true;
    if (agentType) conversation.offered = new Set();
    // This hook is asked about every agent before every request, so it is added only where it is needed. It cannot be
    // added later, when `/clear` may bring the note that is missing now.
    if (conversation.hiding === 'policy' || agentType) hookOffers(on, conversation);
    await registerMoved($, conversation, e.isInteractive);
    return next(e);
  });

  // The next prompt would be too late to withhold more, since its listing is drawn up before the mod hears of it.
  on('command.run', { command: 'clear' }, async ($, e, next) => {
    const answer = await next(e);
    if (await catchUpUnderPolicy($, conversation)) conversation.shown.clear();
    return answer;
  });

  on('prompt.submit', async ($, e, next) => {
    await catchUpUnderPolicy($, conversation);
    if (!isFirstPrompt) {
      await Promise.race([conversation.updating, $.clock.sleep(PATIENCE_MS)]);
      $.clock.after(0, () => refresh($, conversation));
    }
    isFirstPrompt = false;
    await learnMainAgentsList($, conversation);
    if (e.command) await recordSkillUse($, conversation, e.command.name);
    if (!e.turnId) await notePrompt($, conversation).catch(() => undefined);
    const names = owedNames(conversation);
    return next(names.length > 0 ? { ...e, context: [...(e.context ?? []), ...names] } : e);
  });
}
