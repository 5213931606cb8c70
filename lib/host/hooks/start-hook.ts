import { isSwitchedOn, type Place } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { clip, plainLine } from '../../platform/text.ts';
import { currentView } from '../../store/index/current.ts';
import { movedAbove } from '../../store/index/enclosing.ts';
import type { View } from '../../store/index/registry-index.ts';
import { takeNotices } from '../../store/state/notices.ts';
import { keepCompiled } from '../compiled/compile.ts';
import { hasDependencies, missingDependencies } from '../install/setup.ts';
import { catalogueText, unlistedAgents } from '../listing/names.ts';
import { forgetSuggestions, noteHidden, recordStart, startOf, tidyState } from './conversation.ts';
import type { Hook } from './serve-hook.ts';

const MOST_MESSAGES = 5;

/** Brings the index up to date. Without a view, the messages say why. */
async function prepare(place: Place): Promise<{ view?: View; ready?: boolean; messages: string[] }> {
  if (!hasDependencies(place.packageRoot)) return { messages: [missingDependencies(place.packageRoot)] };
  try {
    const { view, notices, unsaved } = await currentView(place);
    const messages = new Set([...takeNotices(place), ...notices, ...view.header.warnings]);
    return { view, ready: !unsaved, messages: [...messages].map((message) => `Agent Registry: ${message}`) };
  } catch (error) {
    return { messages: [`Agent Registry is off, and hides nothing: ${describeError(error)}`] };
  }
}

export const sessionHook: Hook = async (input, place) => {
  if (isSwitchedOn(place.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const conversation = typeof input.session_id === 'string' ? input.session_id : '';
  const mod = place.env.AGENT_REGISTRY_MOD === conversation;
  // What was injected earlier is still in a resumed or forked conversation.
  const continues =
    input.source === 'fork' || (input.source === 'resume' && startOf(place, conversation)?.ready === true);
  const { view, ready = false, messages } = await prepare(place);
  if (view) await keepCompiled(place);
  try {
    if (!continues) forgetSuggestions(place, conversation);
    recordStart(place, conversation, { at: place.now().getTime(), mod, ready });
    // That this hook runs and has saved an index shows that the prompt hook can suggest what is hidden.
    if (mod && ready && view) noteHidden(place, conversation, view.agents());
    tidyState(place);
  } catch {
    // With no record of this start, the mod hides nothing.
  }

  // Only inside the client does the mod's silence mean that it is not there.
  const hiding = mod || !place.env.CLAUDECODE;
  const agents = view && !continues ? unlistedAgents([...view.agents(), ...(await movedAbove(place))], hiding) : [];
  const additionalContext = catalogueText(agents, view?.header.settings.catalog_budget ?? 0, place);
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
