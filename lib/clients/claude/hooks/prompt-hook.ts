import type { IndexedAgent } from '../../../catalog/record.ts';
import { savedOffer } from '../../../conversation/offer.ts';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { savedIndex } from '../../../store/index/registry-index.ts';
import type { Hook } from './serve-hook.ts';
import { suggestionFor } from './suggestion.ts';
import { readTranscript } from './transcript.ts';

/** The mod says how many prompts came before this one, so that what came with a withdrawn one can be said again. */
function positionIn({ env }: Context, conversation: unknown): number | undefined {
  const [id, position] = env.AGENT_REGISTRY_TURN?.split(' ') ?? [];
  return id === conversation && position ? Number(position) : undefined;
}

export const promptHook: Hook = async ({ prompt, session_id: id, transcript_path: transcript, cwd }, context) => {
  const { env } = context;
  if (typeof prompt !== 'string' || isSwitchedOn(env.AGENT_REGISTRY_DISABLE)) return undefined;
  const index = savedIndex(context);
  if (!index) return undefined;
  const conversation = typeof id === 'string' ? id : undefined;
  // Without the mod nobody has seen the client's lists, and nothing runs an agent that has no file.
  const has = ({ internal }: IndexedAgent): boolean => !(env.CLAUDECODE && internal.unserved && !internal.native);
  const offer = (conversation && savedOffer(index, context, conversation)) || { index, has };
  const suggested = await suggestionFor(offer, context, {
    prompt,
    conversation,
    position: positionIn(context, id),
    folder: typeof cwd === 'string' ? cwd : undefined,
    ...readTranscript(transcript, prompt),
  });
  if (env.CLAUDECODE) {
    const {
      rebuildIfChanged,
    }: typeof import('../../../store/index/watch.ts') = require('../../../store/index/watch.ts');
    rebuildIfChanged(index, context);
  }
  if (!suggested) return undefined;
  return {
    // Only the client has a screen to show a note on.
    ...(suggested.note && env.CLAUDECODE && { systemMessage: `Agent Registry ${suggested.note}` }),
    hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: suggested.text },
  };
};
