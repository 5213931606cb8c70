import { clip } from '../agent/text.ts';
import type { Verdict } from '../search/judgement.ts';
import type { Place } from '../sources/place.ts';
import { appendLines, readLines } from '../store/lines.ts';
import { conversationPath } from '../store/paths.ts';
import { recordUsage } from '../store/usage.ts';
import { cliCommand } from './command-line.ts';

const MAX_CHARS = 899;
const MAX_COMMAND_CHARS = 200;

/** It states facts: Claude may take text that reads like orders for an injection. */
export function suggestionText(chosen: Pick<Verdict, 'agent' | 'score'>[], place: Place): string {
  const full = cliCommand(place);
  const command = full.length > MAX_COMMAND_CHARS || /[\n`]/.test(full) ? 'agent-registry' : full;
  const intro = `Installed agents that may fit; the Agent tool runs one with its id as subagent_type, and \`${command} get <id>\` prints it:`;
  const share = Math.floor((MAX_CHARS - intro.length) / chosen.length) - 1;
  const lines = chosen.map(({ agent, score }) => clip(`- ${agent.id} (${score.toFixed(2)}): ${agent.summary}`, share));
  return [intro, ...lines].join('\n');
}

/** The context for those of the agents that this conversation has not heard of. Nothing, if it has heard of the best. */
export function announce(chosen: Verdict[], conversation: unknown, place: Place): string | undefined {
  if (typeof conversation !== 'string') return suggestionText(chosen, place);
  const path = conversationPath(place, conversation, 'suggested');
  const heard = new Set(readLines<{ agent: string }>(path).map(({ agent }) => agent));
  const fresh = chosen.filter(({ agent }) => !heard.has(agent.internal.uid));
  if (fresh[0] !== chosen[0]) return undefined;
  const uids = fresh.map(({ agent }) => ({ agent: agent.internal.uid }));
  try {
    appendLines(path, uids);
  } catch {
    // With a read-only home, saying it twice is better than never.
  }
  recordUsage(
    place,
    uids.map((uid) => ({ event: 'suggested', ...uid })),
  );
  return suggestionText(fresh, place);
}
