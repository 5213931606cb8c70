import { isSuggestible } from '../../agent/record.ts';
import { groundsFor } from '../../governance/grounds.ts';
import { isSwitchedOn } from '../../platform/context.ts';
import { judgeAll, type Verdict } from '../../search/query/judgement.ts';
import { rank } from '../../search/query/rank.ts';
import { suggest } from '../../search/query/suggest.ts';
import { type RegistryIndex, savedIndex } from '../../store/index/registry-index.ts';
import type { Hook } from './serve-hook.ts';
import { announce } from './suggestion.ts';

/** Enough to fill three lines after twins, blocked and manual-only agents are passed over. */
const CANDIDATES = 24;
const SLASH_COMMAND = /^\/[^\s/]+(\s|$)/;
/** The client's own messages open with a tag of two words or more, or with a bracketed notice. */
const MACHINE_MESSAGE = /^(<[a-z]+[-_][\w-]+[\s>]|\[(SYSTEM|Request interrupted)\b)/;
/** What an editor puts in front of the words that the user typed. */
const EDITOR_NOTE = /^(\s*<(ide_\w+)>[\s\S]*?<\/\2>)+/;

/** What the user typed, or undefined when no user did. */
export function typedText(prompt: string): string | undefined {
  const text = prompt.replace(EDITOR_NOTE, '').trimStart();
  const opening = text.slice(0, 200);
  return SLASH_COMMAND.test(opening) || MACHINE_MESSAGE.test(opening) ? undefined : text;
}

/** The agents that the hook names for a prompt, the first time. */
export function chooseSuggestions(index: RegistryIndex, query: string, now: Date): Verdict[] {
  const { threshold, suggestions: max } = index.header.settings;
  const hits = rank(index.search, query, { limit: CANDIDATES }).filter(({ score }) => score >= threshold);
  const { found } = judgeAll(index.search, hits, groundsFor(index, query, now), { accept: isSuggestible });
  const credible = found.filter(({ state }) => state === 'credible');
  return suggest(index.search, credible, { threshold, max }).flatMap(
    ({ doc }) => credible.find((hit) => hit.doc === doc) ?? [],
  );
}

export const promptHook: Hook = async (input, context) => {
  if (typeof input.prompt !== 'string' || isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const text = typedText(input.prompt);
  const index = text ? savedIndex(context) : undefined;
  const chosen = text && index ? chooseSuggestions(index, text, context.now()) : undefined;
  if (!chosen?.length) return undefined;

  const additionalContext = await announce(chosen, input.session_id, context);
  return additionalContext
    ? { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext } }
    : undefined;
};
