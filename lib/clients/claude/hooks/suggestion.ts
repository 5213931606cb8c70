import type { Offer } from '../../../conversation/offer.ts';
import { namesOf, suggestFor, suggestionText, type Turn } from '../../../conversation/suggestion.ts';
import type { Context } from '../../../platform/context.ts';
import { cliCommand } from '../../../platform/shell.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import type { Verdict } from '../../../search/query/judgement.ts';
import { WORDING } from '../form.ts';

const MAX_COMMAND_CHARS = 200;
const MAX_ID_CHARS = 80;

/** The opening line, which says which tool runs each. */
function intro(chosen: Verdict[], context: Context): string {
  const skills = chosen.filter(({ agent }) => agent.kind === 'skill');
  if (skills.length === chosen.length)
    return 'Installed skills that may fit; the Skill tool runs one by its id, listed or not:';
  if (skills.length > 0) {
    const which = skills.map(({ agent }) => clip(plainLine(agent.id), MAX_ID_CHARS)).join(' and ');
    return `Installed agents and skills that may fit, listed or not; the Skill tool runs ${which}, and the Agent tool the rest, with the id as subagent_type:`;
  }
  const head = 'Installed agents that may fit; the Agent tool runs one with its id as subagent_type';
  if (chosen.some(({ agent }) => !agent.path)) return `${head}:`;
  const full = cliCommand(context);
  const command = full.length > MAX_COMMAND_CHARS || /[\n`]/.test(full) ? 'agent-registry' : full;
  return `${head}, and \`${command} get <id>\` prints it:`;
}

/** The text for Claude, and the note for the user if they want one. */
export async function suggestionFor(
  offer: Offer,
  context: Context,
  turn: Turn,
): Promise<{ text: string; note?: string } | undefined> {
  const chosen = await suggestFor(offer, context, turn);
  if (chosen.length === 0) return undefined;
  const names = namesOf(chosen.map(({ agent }) => ({ kind: agent.kind, name: agent.id })));
  const note = offer.index.header.settings.suggestion_note ? `suggested ${names}` : undefined;
  return { text: suggestionText(intro(chosen, context), chosen, WORDING), note };
}
