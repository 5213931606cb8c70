// A prompt can leave the conversation again: by Esc before the answer, by /rewind, or because a hook blocks it. What we
// added to it leaves too, and must be said anew.
import type { Engine } from './api.ts';
import type { Conversation } from './conversation.ts';

async function forgetSuggestionsSince($: Engine, path: string, time: number): Promise<void> {
  const lines = (await $.fs.read(path)).split('\n');
  await $.fs.write(path, lines.filter((line) => line && JSON.parse(line).at < time).join('\n'));
}

/** Notes a prompt that is about to be sent, and takes back what came with any that are no longer there. */
export async function notePrompt($: Engine, conversation: Conversation): Promise<void> {
  const { note, prompts } = conversation;
  if (!note) return;
  const position = await $.session.turns();
  const first = prompts.findIndex((prompt) => prompt.position >= position);
  const withdrawn = first < 0 ? [] : prompts.splice(first);
  conversation.owesNames ||= withdrawn.some(({ hadNames }) => hadNames);
  // There is no such file until something has been suggested.
  if (withdrawn[0]) await forgetSuggestionsSince($, note.suggestedPath, withdrawn[0].at).catch(() => undefined);
  prompts.push({ position, at: Date.now(), hadNames: conversation.owesNames });
}
