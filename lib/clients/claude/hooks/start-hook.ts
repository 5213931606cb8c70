import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { lastHiding } from '../../../conversation/figures.ts';
import { noteLatest } from '../../../conversation/measured.ts';
import { SMALL_CHARS } from '../../../conversation/plan.ts';
import { readNote } from '../../../conversation/state.ts';
import { catchUp, forgetSuggestions } from '../../../conversation/upkeep.ts';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { readObject } from '../../../platform/json.ts';
import { homeDir, statePath } from '../../../platform/paths.ts';
import { clip, count, plainLine } from '../../../platform/text.ts';
import { keepCompiled } from '../../../store/compile.ts';
import { indexWithoutWaiting } from '../../../store/index/current.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { takeNews, takeNotices } from '../../../store/state/notices.ts';
import type { Note } from '../mod/protocol.ts';
import { keepInstallWorking } from '../setup/upkeep.ts';
import type { Hook } from './serve-hook.ts';

const MOST_MESSAGES = 6;
/** Claude Code takes no more than 10,000 characters of context from a hook. */
const CONTEXT_CHARS = 9900;
const LEAST_LINE_CHARS = 120;
const NOT_ENFORCED =
  'The setting "enforce" needs the mod, which did not load last time. "agent-registry doctor" gives a hook to use in its place.';

interface Prepared {
  /** Absent unless it is saved, since the prompt hook must be able to suggest what is hidden. */
  index?: RegistryIndex;
  /** For the user. Claude sees none of them. */
  messages: string[];
  /** To be added to the hooks' PATH. */
  path?: string;
}

/** Tells a user who was never asked, once, that skills can be unlisted too. */
function offerSkills(index: RegistryIndex, context: Context): string[] {
  const told = statePath(context, 'told-of-skills');
  if (index.header.settings.skills || index.count('skill') === 0 || fs.existsSync(told)) return [];
  fs.writeFileSync(told, '');
  if (readObject(join(homeDir(context), 'settings.json')).skills !== undefined) return [];
  const size = count(SMALL_CHARS, 'character');
  return [
    `It can suggest your ${count(index.count('skill'), 'skill')} too, and shorten their listing past ${size}. To agree, run: agent-registry config set skills true`,
  ];
}

/** Brings the index up to date, and gathers what the user should hear. */
export async function prepareStart(context: Context): Promise<Prepared> {
  try {
    const folder = keepInstallWorking(context);
    const { index, notices, unsaved } = await indexWithoutWaiting(context);
    if (!index) return { messages: ['It is building its index in the background, and hides nothing yet.'] };
    const news = takeNews(context, index.header.news, 'conversation');
    const said = [news, takeNotices(context), notices, unsaved ?? offerSkills(index, context), index.header.warnings];
    const messages = [...new Set(said.flat())].slice(0, MOST_MESSAGES).map((text) => clip(plainLine(text), 1000));
    return { index: unsaved ? undefined : index, messages, path: folder && delimiter + folder };
  } catch (error) {
    return { messages: [`It is off, and hides nothing: ${plainLine(describeError(error))}`] };
  }
}

/** The longest lines are names, whose total is said on a line of its own. So those are cut. */
function withinCap(text: string): string {
  const lines = text.split('\n');
  const cutTo = (chars: number): string => lines.map((line) => clip(line, chars)).join('\n');
  let chars = CONTEXT_CHARS;
  while (chars > LEAST_LINE_CHARS && cutTo(chars).length > CONTEXT_CHARS) chars = Math.floor(chars * 0.9);
  return cutTo(chars);
}

/** Does the mod's work at a conversation's start where mods are blocked, and after a compaction under a policy too. */
export const startHook: Hook = async ({ session_id: conversation, source }, context) => {
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return undefined;
  const { index, messages } = await prepareStart(context);
  if (index) {
    if (source === 'compact') forgetSuggestions(context, String(conversation));
    else if (context.env.CLAUDECODE) {
      if (index.header.settings.enforce && lastHiding(context) === 'none') messages.push(NOT_ENFORCED);
      noteLatest(context, { hiding: 'none' });
    }
    await catchUp(context);
    await keepCompiled(context);
  }
  // A policy keeps the mod from hearing of a compaction, which takes away the names that stand in for withheld agents.
  const names = source === 'compact' && readNote<Note>(context, String(conversation))?.names;
  if (messages.length === 0 && !names) return undefined;
  return {
    systemMessage: messages.map((text) => `Agent Registry: ${text}`).join('\n') || undefined,
    ...(names && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: withinCap(names) } }),
  };
};
