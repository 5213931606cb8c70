import type { IndexedAgent } from '../../../catalog/record.ts';
import { savedOffer } from '../../../conversation/offer.ts';
import { readNote, writeNote } from '../../../conversation/state.ts';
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

/**
 * Where there is no mod, a conversation's first prompt does the work of its start. As a hook on SessionStart, that would
 * slow every conversation that has the mod. Returns what the user should be told.
 */
async function startOnce(context: Context, conversation: string): Promise<string | undefined> {
  if (readNote(context, conversation)) return undefined;
  await writeNote(context, conversation, {});
  const { packageRoot: cwd, env } = context;
  const stdin = Buffer.from(JSON.stringify({ source: 'startup', session_id: conversation, cwd: context.cwd }));
  const { stdout } = Bun.spawnSync([process.execPath, '--no-env-file', 'hooks/session_start.js'], { cwd, env, stdin });
  return stdout.length > 0 ? JSON.parse(stdout.toString()).systemMessage : undefined;
}

export const promptHook: Hook = async ({ prompt, session_id: id, transcript_path: transcript, cwd }, context) => {
  const { env } = context;
  if (typeof prompt !== 'string' || isSwitchedOn(env.AGENT_REGISTRY_DISABLE)) return undefined;
  const conversation = typeof id === 'string' ? id : undefined;
  const position = positionIn(context, id);
  const hasNoMod = env.CLAUDECODE && conversation && position === undefined;
  const told = hasNoMod ? await startOnce(context, conversation) : undefined;
  const index = savedIndex(context);
  if (!index) return told ? { systemMessage: told } : undefined;
  // Without the mod nobody has seen the client's lists, and nothing runs an agent that has no file.
  const has = ({ internal }: IndexedAgent): boolean => !(env.CLAUDECODE && internal.unserved && !internal.native);
  const offer = (conversation && savedOffer(index, context, conversation)) || { index, has };
  const suggested = await suggestionFor(offer, context, {
    prompt,
    conversation,
    position,
    folder: typeof cwd === 'string' ? cwd : undefined,
    ...readTranscript(transcript, prompt),
  });
  if (env.CLAUDECODE) {
    const {
      rebuildIfChanged,
    }: typeof import('../../../store/index/watch.ts') = require('../../../store/index/watch.ts');
    rebuildIfChanged(index, context);
  }
  // Only the client has a screen to show a note on.
  const note = env.CLAUDECODE && suggested?.note && `Agent Registry ${suggested.note}`;
  const systemMessage = [told, note].filter(Boolean).join('\n') || undefined;
  const hookSpecificOutput = suggested && { hookEventName: 'UserPromptSubmit', additionalContext: suggested.text };
  return systemMessage || hookSpecificOutput ? { systemMessage, hookSpecificOutput } : undefined;
};
