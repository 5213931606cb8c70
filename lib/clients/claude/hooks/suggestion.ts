import type { Context } from '../../../platform/context.ts';
import { conversationPath } from '../../../platform/paths.ts';
import { cliCommand } from '../../../platform/shell.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { exists } from '../../../platform/without-fs.ts';
import type { Verdict } from '../../../search/query/judgement.ts';
import type { UsageEvent } from '../../../store/state/usage.ts';

const MAX_CHARS = 899;
const MAX_COMMAND_CHARS = 200;
const MAX_ID_CHARS = 80;

type Suggested = Pick<Verdict, 'agent' | 'score'>;

/** The opening line, which says which tool runs each. */
function intro(chosen: Suggested[], context: Context): string {
  const skills = chosen.filter(({ agent }) => agent.kind === 'skill');
  if (skills.length === chosen.length)
    return 'Installed skills that may fit; the Skill tool runs one by its id, listed or not:';
  if (skills.length > 0) {
    const which = skills.map(({ agent }) => clip(plainLine(agent.id), MAX_ID_CHARS)).join(' and ');
    return `Installed agents and skills that may fit, listed or not; the Skill tool runs ${which}, and the Agent tool the rest, with the id as subagent_type:`;
  }
  const full = cliCommand(context);
  const command = full.length > MAX_COMMAND_CHARS || /[\n`]/.test(full) ? 'agent-registry' : full;
  return `Installed agents that may fit; the Agent tool runs one with its id as subagent_type, and \`${command} get <id>\` prints it:`;
}

/** It states facts: Claude may take text that reads like orders for an injection. */
export function suggestionText(chosen: Suggested[], context: Context): string {
  const head = intro(chosen, context);
  const share = Math.floor((MAX_CHARS - head.length) / chosen.length) - 1;
  const lines = chosen.map(({ agent, score }) =>
    clip(`- ${plainLine(agent.id)} (${score.toFixed(2)}): ${agent.summary}`, share),
  );
  return [head, ...lines].join('\n');
}

/** Those that this conversation has not heard of, which are noted as heard. None, if it has heard of the best. */
export async function takeUnheard(chosen: Verdict[], conversation: unknown, context: Context): Promise<Verdict[]> {
  if (typeof conversation !== 'string' || chosen.length === 0) return chosen;
  const path = conversationPath(context, conversation, 'suggested');
  const earlier = exists(path)
    ? await Bun.file(path)
        .text()
        .catch(() => '')
    : '';
  const fresh = chosen.filter(({ agent }) => !earlier.includes(`"agent":"${agent.internal.uid}"`));
  if (fresh[0] !== chosen[0]) return [];
  const at = context.now().getTime();
  const events = fresh.map(({ agent }): UsageEvent => ({ at, event: 'suggested', agent: agent.internal.uid }));
  // With a read-only home, saying it twice is better than never.
  await Bun.write(path, [earlier, ...events.map((event) => JSON.stringify(event))].join('\n')).catch(() => undefined);
  return fresh;
}
