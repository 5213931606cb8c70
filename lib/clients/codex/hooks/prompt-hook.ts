// Codex's UserPromptSubmit hook. Codex lists names only, and past its budget not all of those, so nothing is hidden.
import type { Wording } from '../../../catalog/entry.ts';
import { type IndexedAgent, isSuggestible } from '../../../catalog/record.ts';
import { readNote, writeNote } from '../../../conversation/state.ts';
import { namesOf, suggestFor } from '../../../conversation/suggestion.ts';
import { catchUp } from '../../../conversation/upkeep.ts';
import type { Context } from '../../../platform/context.ts';
import { cliCommand } from '../../../platform/shell.ts';
import { indexWithoutWaiting } from '../../../store/index/current.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { pathSuffix, suggestionWithin } from '../../plugin/form.ts';

const CLIENT = 'codex';
/** Codex gives its list about 22 KB, which holds between 200 and 400 names with their paths. */
const SURELY_LISTED = 200;

const WORDING: Wording = {
  runs: { agent: '', skill: '' },
  headings: { agent: '', skill: '' },
  nameOf: ({ id, internal }) => internal.names?.[CLIENT] ?? id,
  suffixOf: ({ path }) => pathSuffix(path),
};

const canLoad = (record: IndexedAgent): boolean => record.kind === 'skill' && isSuggestible(record, { client: CLIENT });

function mayDropSkills(index: RegistryIndex): boolean {
  let found = 0;
  return (
    index.count('skill') > SURELY_LISTED && index.agents('skill').some((one) => canLoad(one) && ++found > SURELY_LISTED)
  );
}

export async function promptHook(
  { prompt, session_id: conversation }: Record<string, unknown>,
  context: Context,
): Promise<object | undefined> {
  if (typeof prompt !== 'string' || typeof conversation !== 'string') return undefined;
  const { index } = await indexWithoutWaiting(context);
  if (!index?.header.settings.skills) return undefined;
  const isFirst = !readNote(context, conversation);
  if (isFirst) await Promise.all([writeNote(context, conversation, { version: 1 }), catchUp(context)]);

  // Codex itself loads a skill that the prompt calls as `$name`.
  const called = new Set(prompt.match(/(?<=\$)[\w:-]+/g));
  const hasRun = (record: IndexedAgent): boolean => called.has(WORDING.nameOf(record));
  const chosen = await suggestFor({ index, has: canLoad, client: CLIENT }, context, { prompt, conversation, hasRun });
  const search = `\`${cliCommand(context)} search --client ${CLIENT} WORDS\` searches all the installed skills`;
  const added = (additionalContext: string): object => ({
    hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext },
  });
  if (chosen.length === 0)
    return isFirst && mayDropSkills(index) ? added(`The list of skills may be incomplete; ${search}.`) : undefined;
  const names = namesOf(chosen.map(({ agent }) => ({ kind: agent.kind, name: WORDING.nameOf(agent) })));
  return {
    ...added(suggestionWithin(`${search}. These may fit, listed or not, each with the file to read:`, chosen, WORDING)),
    ...(index.header.settings.suggestion_note && { systemMessage: `Agent Registry suggested ${names}` }),
  };
}
