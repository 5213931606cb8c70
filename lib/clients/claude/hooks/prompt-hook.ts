import type { IndexedAgent } from '../../../catalog/record.ts';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { plainLine } from '../../../platform/text.ts';
import { suggest } from '../../../search/suggest.ts';
import { savedIndex } from '../../../store/index/registry-index.ts';
import { asCallable } from '../listing/callable.ts';
import { type Callable, callableUnder, NO_LIMITS } from '../mod/limits.ts';
import { startOf } from './read-start.ts';
import type { Hook } from './serve-hook.ts';
import { suggestionText, takeUnheard } from './suggestion.ts';

/** Tests whether the conversation can call something. Most prompts have no candidate, so its limits are read on demand. */
function callableIn(conversation: unknown, context: Context): (agent: IndexedAgent) => boolean {
  let canCall: ((item: Callable) => boolean) | undefined;
  return (agent) => {
    canCall ??= callableUnder(startOf(context, conversation)?.limits ?? NO_LIMITS);
    return canCall(asCallable(agent));
  };
}

/** Where no mod does it, changed files are picked up in the background, in time for the next prompt. */
function refreshLater({ env, cwd, packageRoot }: Context, conversation: unknown): void {
  if (!env.CLAUDECODE || env.AGENT_REGISTRY_MOD === conversation) return;
  const stdin = new Blob([JSON.stringify({ question: 'refresh', project_dir: cwd })]);
  const { BUN_JSC_useJIT: _, ...withJit } = env;
  const command = [process.execPath, '--no-env-file', `${packageRoot}/hooks/mod_bridge.js`];
  Bun.spawn(command, { cwd: packageRoot, env: withJit, stdio: [stdin, 'ignore', 'ignore'], detached: true }).unref();
}

export const promptHook: Hook = async ({ prompt, session_id: conversation }, context) => {
  if (typeof prompt !== 'string' || isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  refreshLater(context, conversation);
  const index = savedIndex(context);
  if (!index) return undefined;
  const { settings } = index.header;
  const canCall = callableIn(conversation, context);
  const canOffer = (agent: IndexedAgent): boolean => (settings.skills || agent.kind === 'agent') && canCall(agent);
  const chosen = await takeUnheard(
    suggest(index.search, prompt, { ...settings, now: context.now(), canOffer }),
    conversation,
    context,
  );
  if (chosen.length === 0) return undefined;

  const names = chosen.map(({ agent }) => plainLine(agent.id) + (agent.kind === 'skill' ? ' (skill)' : ''));
  // Only the client has a screen to show a note on.
  const tellsUser = settings.suggestion_note && context.env.CLAUDECODE;
  return {
    ...(tellsUser && { systemMessage: `Agent Registry suggested ${names.join(', ')}` }),
    hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: suggestionText(chosen, context) },
  };
};
