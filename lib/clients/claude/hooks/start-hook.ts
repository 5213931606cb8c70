import { existsSync } from 'node:fs';
import { keepCompiled } from '../../../platform/compiled/compile.ts';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { shortCommand } from '../../../platform/shell.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { indexWithoutWaiting } from '../../../store/index/current.ts';
import { type RegistryIndex, savedIndex } from '../../../store/index/registry-index.ts';
import { takeNews, takeNotices } from '../../../store/state/notices.ts';
import { namesText } from '../listing/names.ts';
import { buildNote, planFor } from '../listing/note.ts';
import { callableUnder, type Limits } from '../mod/limits.ts';
import type { Hiding, Note, Start } from '../mod/protocol.ts';
import { managedSettingsFiles } from '../places/settings.ts';
import { isPlainStart, readLimits } from './client-limits.ts';
import { forgetSuggestions, lastHiding, leaveNote, recordStart, tidyState } from './conversation.ts';
import { startOf } from './read-start.ts';
import type { Hook, HookInput } from './serve-hook.ts';
import { offerSkills, startLine } from './start-messages.ts';

const MOST_MESSAGES = 6;
/** Claude Code cuts a hook's context at 10,000 characters. */
const HOOK_CHARS = 9900;

interface Prepared {
  index?: RegistryIndex;
  /** The index is saved, so the prompt hook can suggest what is hidden. */
  ready?: boolean;
  /** The uids of moved agents whose files have just been put back. */
  late?: Set<string>;
  messages: string[];
}

/** Brings the index up to date. Without an index, the messages say why. */
async function prepare(context: Context): Promise<Prepared> {
  try {
    const before = savedIndex(context);
    const { index, notices, unsaved } = await indexWithoutWaiting(context);
    if (!index) return { messages: ['Agent Registry is building its index in the background, and hides nothing yet.'] };
    const moved = notices.length > 0 ? before?.agents().filter(({ mode }) => mode === 'move') : undefined;
    const news = takeNews(context, index.header.news, 'conversation');
    const messages = new Set([
      ...news,
      ...takeNotices(context),
      ...notices,
      ...(unsaved ? [unsaved] : []),
      ...index.header.warnings,
    ]);
    const late = new Set(moved?.map(({ internal }) => internal.uid));
    return { index, ready: !unsaved, late, messages: [...messages].map((message) => `Agent Registry: ${message}`) };
  } catch (error) {
    return { messages: [`Agent Registry is off, and hides nothing: ${describeError(error)}`] };
  }
}

/** The names, where no mod is known to add them. Inside the client those are only the agents that it has no file for. */
function namesWithoutMod(index: RegistryIndex, context: Context, limits: Limits): string {
  const command = shortCommand(context);
  const { items, labels } = planFor(index, context, context.env.CLAUDECODE ? 'none' : 'listing', {
    command,
    most: HOOK_CHARS,
  });
  const callable = items.filter(callableUnder(limits));
  return (['agent', 'skill'] as const)
    .map((kind) => namesText(callable, kind, { labels, command }))
    .filter(Boolean)
    .join('\n');
}

/** Under a policy the mod starts after this hook, and so cannot be told from no mod but by the last conversation. */
function guessHiding(context: Context): Hiding | undefined {
  if (!context.env.CLAUDECODE) return undefined;
  const last = lastHiding(context);
  if (last && last !== 'listing') return last;
  return managedSettingsFiles().some((path) => existsSync(path)) ? 'policy' : undefined;
}

interface Begun {
  /** Context for Claude, where no mod is known to add the names. */
  names: string;
  note?: Note;
  /** For the user. */
  lines: string[];
}

function noteFor(
  { index, late }: Prepared & { index: RegistryIndex },
  input: HookInput,
  context: Context,
  start: Start,
): Note {
  const note = buildNote(
    index,
    context,
    String(input.session_id),
    start.mod ? (start.hiding ?? 'listing') : 'policy',
    start,
  );
  for (const item of note.items) if (item.listed && late?.has(item.uid)) item.isLate = true;
  const isAsIndexed = !input.agent_type && !note.items.some(({ moved, isLate }) => moved || isLate);
  return {
    ...note,
    storedAreNamed: !start.mod,
    isPlain: start.hiding === 'listing' && isAsIndexed && isPlainStart(context),
  };
}

function begin(prepared: Prepared, input: HookInput, context: Context): Begun {
  const { index, ready = false } = prepared;
  const conversation = typeof input.session_id === 'string' ? input.session_id : '';
  const isAskedByMod = input.question === 'start';
  const mod = isAskedByMod || context.env.AGENT_REGISTRY_MOD === conversation;
  // After `/clear` or `/resume` the mod's mark is still that of the conversation before.
  const isUnderPolicy = mod || context.env.AGENT_REGISTRY_HIDING === 'policy';
  const known = isAskedByMod ? 'listing' : isUnderPolicy ? 'policy' : undefined;
  const hiding = known ?? guessHiding(context);
  // What was added earlier is still in a resumed or forked conversation.
  const continues =
    input.source === 'fork' || (input.source === 'resume' && startOf(context, conversation)?.ready === true);
  const limits = index && readLimits(index, context, input.agent_type);
  const start: Start = { at: context.now().getTime(), mod, ready, hiding: known ?? 'none', limits };
  const names = index && limits && !mod && !continues ? namesWithoutMod(index, context, limits) : '';
  try {
    if (!continues) forgetSuggestions(context, conversation);
    recordStart(context, conversation, start);
    tidyState(context);
    if (!index || !ready) return { names, lines: [] };
    const mayHaveMod = context.env.CLAUDECODE && hiding !== 'none';
    const note = mayHaveMod ? { ...noteFor({ ...prepared, index }, input, context, start), continues } : undefined;
    if (note && !isAskedByMod) leaveNote(context, conversation, note);
    const line = hiding && input.source !== 'compact' ? startLine(index, context, hiding, note) : [];
    return { names, note, lines: [...line, ...offerSkills(index, context)].map((text) => `Agent Registry: ${text}`) };
  } catch {
    // The home cannot be written, so the prompt hook would know nothing of this conversation. Nothing is hidden.
    return { names, lines: [] };
  }
}

/**
 * Picks up changed files, makes the mod's note, and tells the user what is saved. The mod runs it where it can, and
 * otherwise the client does, on SessionStart.
 */
export const startHook: Hook = async (input, context) => {
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const prepared = await prepare(context);
  if (prepared.index) await keepCompiled(context);
  const { names: additionalContext, note, lines } = begin(prepared, input, context);
  const systemMessage = [...lines, ...prepared.messages]
    .slice(0, MOST_MESSAGES)
    .map((message) => clip(plainLine(message), 1000))
    .join('\n');
  if (input.question === 'start') return { note, systemMessage: systemMessage || undefined };
  if (!additionalContext && !systemMessage) return undefined;
  return {
    ...(systemMessage && { systemMessage }),
    ...(additionalContext && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  };
};
