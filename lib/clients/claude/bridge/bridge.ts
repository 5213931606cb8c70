// Bun's side of the mod's questions. Each is one short process.
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { currentIndex, indexWithoutWaiting } from '../../../store/index/current.ts';
import type { Hook, HookInput } from '../hooks/serve-hook.ts';
import type { Bridge, Note } from '../mod/protocol.ts';

type Question = { [Name in keyof Bridge]: { question: Name; session_id: string } & Bridge[Name][0] }[keyof Bridge];

async function answerNote(
  { session_id: id, hiding, agent_type }: Question & { question: 'note' },
  context: Context,
): Promise<Note | undefined> {
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const { index, unsaved } = await indexWithoutWaiting(context);
  if (!index || unsaved) return undefined;
  const [{ buildNote }, { readLimits }] = await Promise.all([
    import('../listing/note.ts'),
    import('../hooks/client-limits.ts'),
  ]);
  const limits = readLimits(index, context, agent_type);
  return buildNote(index, context, id, hiding, { at: context.now().getTime(), mod: true, ready: true, limits });
}

export const bridge: Hook = async (input: HookInput, context) => {
  const asked = input as Question;
  if (asked.question === 'note') return answerNote(asked, context);
  // Only with no index at all is there no answer short of waiting for one.
  const index = (await indexWithoutWaiting(context)).index ?? (await currentIndex(context)).index;
  switch (asked.question) {
    case 'call':
      return (await import('./call.ts')).answerCall(index, asked, context);
    case 'specs':
      return (await import('./call.ts')).answerSpecs(index, asked);
    case 'search':
      return (await import('./search.ts')).answerSearch(index, asked, context);
    case 'status':
      return (await import('./status.ts')).answerStatus(index, asked, context);
    default:
      return undefined;
  }
};
