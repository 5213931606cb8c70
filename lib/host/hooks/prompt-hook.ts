import { isSwitchedOn } from '../../platform/context.ts';
import { suggest } from '../../search/suggest.ts';
import { savedIndex } from '../../store/index/registry-index.ts';
import type { Hook } from './serve-hook.ts';
import { announce } from './suggestion.ts';

export const promptHook: Hook = async (input, context) => {
  if (typeof input.prompt !== 'string' || isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const index = savedIndex(context);
  const chosen = index && suggest(index.search, input.prompt, { ...index.header.settings, now: context.now() });
  if (!chosen?.length) return undefined;

  const additionalContext = await announce(chosen, input.session_id, context);
  return additionalContext
    ? { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext } }
    : undefined;
};
