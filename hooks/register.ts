// The mod. It runs inside Claude Code, with no Bun or Node API, so all that it imports must be pure.
import type { Engine, On } from '../lib/clients/claude/mod/api.ts';
import { ask } from '../lib/clients/claude/mod/bridge.ts';
import { hookCalls } from '../lib/clients/claude/mod/calls.ts';
import { hookCommand, registerCommand } from '../lib/clients/claude/mod/command.ts';
import { conversation, setTool } from '../lib/clients/claude/mod/conversation.ts';
import { hookListings, PLACE, replay, resetListings } from '../lib/clients/claude/mod/listings.ts';
import { hookPolicy, promptUnderPolicy, startUnderPolicy } from '../lib/clients/claude/mod/policy.ts';
import { SEARCH_TOOL } from '../lib/clients/claude/search-tool.ts';

/** The position of the thread's first prompt. -1 in one that goes on from before. */
let first: number | undefined;

/** The process stays for the first prompt's listings, so Bun starts beside the client and not after it. */
async function start($: Engine, source: string): NonNullable<typeof conversation.started> {
  const continues = source !== 'startup' && source !== 'clear';
  const answer = await ask($, 'start', { continues, isCompaction: source === 'compact' }, !continues);
  if (source === 'compact') return answer ?? conversation.started;
  const hasTool = answer?.note.hasTool === true;
  [first, conversation.hides] = continues ? [-1, hasTool] : [undefined, false];
  resetListings(continues, hasTool);
  setTool($, hasTool);
  return answer;
}

export function register(on: On): void {
  // A policy skips this event and the listings alike, so hearing it shows that they can be rewritten.
  on('classic.SessionStart', async ($, e, next) => {
    conversation.canRewrite = true;
    const before = conversation.started;
    conversation.started = start($, e.source);
    await Promise.all([$.env.set('AGENT_REGISTRY_MOD', e.session_id), before && conversation.started]);
    return next(e);
  });

  on('session.start', async ($, e, next) => {
    // After a reload the mod has heard no start, but its mark is still there.
    conversation.canRewrite ||= (await $.env.get('AGENT_REGISTRY_MOD')) === (await $.session.id());
    conversation.started ??= conversation.canRewrite ? start($, 'reload') : startUnderPolicy($);
    // These would slow every request, so they are added only where they are needed.
    if (!conversation.canRewrite) hookPolicy(on);
    const [started] = await Promise.all([conversation.started, registerCommand($)]);
    if (started?.path) await $.env.set('PATH', `${await $.env.get('PATH')}${started.path}`);
    return next(e);
  });

  on('prompt.submit', async ($, e, next) => {
    const [id, position] = await Promise.all([$.session.id(), $.session.turns(), conversation.started]);
    const isAgain = first !== undefined && position <= first && !e.turnId;
    const isOurs = conversation.canRewrite && !e.command && (first === undefined || isAgain);
    first ??= position;
    replay.isPrompting = true;
    if (!e.command && !e.text.startsWith('<')) conversation.last = { prompt: e.text, position };
    else if (isOurs) conversation.last = { prompt: e.text, position };
    if (!conversation.canRewrite) await promptUnderPolicy($, isAgain);
    // The prompt hook reads this, and leaves a first prompt to the mod.
    await $.env.set('AGENT_REGISTRY_TURN', `${id} ${isOurs ? 'mod' : position}`);
    const added = [...conversation.owed.splice(0), ...(isOurs ? [PLACE] : [])];
    return next(added.length > 0 ? { ...e, context: [...(e.context ?? []), ...added] } : e);
  });

  on('tool.list', async (_, e, next) => {
    const { value } = await next(e);
    const tool = { ...SEARCH_TOOL, mcp: false, isReadOnly: true, isConcurrencySafe: true };
    return { value: value && conversation.hasTool ? [...value, tool] : value };
  });

  on('tool.run', { tool: 'agent_registry_search' }, async ($, { query }) => {
    const answer = await ask($, 'search', { query: typeof query === 'string' ? query : '' });
    return { result: answer?.text ?? `The search is not working. ${conversation.reveal()}` };
  });

  hookListings(on);
  hookCalls(on);
  hookCommand(on);
}
