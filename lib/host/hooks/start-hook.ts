import { type Context, isSwitchedOn } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { clip, plainLine } from '../../platform/text.ts';
import { currentIndex } from '../../store/index/current.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { takeNotices } from '../../store/state/notices.ts';
import { keepCompiled } from '../compiled/compile.ts';
import { hasDependencies, missingDependencies } from '../install/setup.ts';
import { namesText, unlistedAgents } from '../listing/names.ts';
import { forgetSuggestions, noteHidden, recordStart, startOf, tidyState } from './conversation.ts';
import type { Hook } from './serve-hook.ts';

const MOST_MESSAGES = 5;

/** Brings the index up to date. Without an index, the messages say why. */
async function prepare(context: Context): Promise<{ index?: RegistryIndex; ready?: boolean; messages: string[] }> {
  if (!hasDependencies(context.packageRoot)) return { messages: [missingDependencies(context.packageRoot)] };
  try {
    const { index, notices, unsaved } = await currentIndex(context);
    const messages = new Set([...takeNotices(context), ...notices, ...index.header.warnings]);
    return { index, ready: !unsaved, messages: [...messages].map((message) => `Agent Registry: ${message}`) };
  } catch (error) {
    return { messages: [`Agent Registry is off, and hides nothing: ${describeError(error)}`] };
  }
}

export const startHook: Hook = async (input, context) => {
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const conversation = typeof input.session_id === 'string' ? input.session_id : '';
  const mod = context.env.AGENT_REGISTRY_MOD === conversation;
  // What was injected earlier is still in a resumed or forked conversation.
  const continues =
    input.source === 'fork' || (input.source === 'resume' && startOf(context, conversation)?.ready === true);
  const { index, ready = false, messages } = await prepare(context);
  if (index) await keepCompiled(context);
  try {
    if (!continues) forgetSuggestions(context, conversation);
    recordStart(context, conversation, { at: context.now().getTime(), mod, ready });
    // That this hook runs and has saved an index shows that the prompt hook can suggest what is hidden.
    if (mod && ready && index) noteHidden(context, conversation, index.agents());
    tidyState(context);
  } catch {
    // With no record of this start, the mod hides nothing.
  }

  // Only inside the client does the mod's silence mean that it is not there.
  const hiding = mod || !context.env.CLAUDECODE;
  const agents = index && !continues ? unlistedAgents(index.agents(), hiding) : [];
  const additionalContext = namesText(agents, index?.header.settings.catalog_budget ?? 0, context);
  const systemMessage = messages
    .slice(0, MOST_MESSAGES)
    .map((message) => clip(plainLine(message), 1000))
    .join('\n');
  if (!additionalContext && !systemMessage) return undefined;
  return {
    ...(systemMessage && { systemMessage }),
    ...(additionalContext && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  };
};
