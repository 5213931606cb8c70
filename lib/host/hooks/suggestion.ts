import type { Context } from '../../platform/context.ts';
import { conversationPath } from '../../platform/paths.ts';
import { cliCommand } from '../../platform/shell.ts';
import { clip } from '../../platform/text.ts';
import { exists } from '../../platform/without-fs.ts';
import type { Verdict } from '../../search/query/judgement.ts';
import type { UsageEvent } from '../../store/state/usage.ts';

const MAX_CHARS = 899;
const MAX_COMMAND_CHARS = 200;

/** It states facts: Claude may take text that reads like orders for an injection. */
export function suggestionText(chosen: Pick<Verdict, 'agent' | 'score'>[], context: Context): string {
  const full = cliCommand(context);
  const command = full.length > MAX_COMMAND_CHARS || /[\n`]/.test(full) ? 'agent-registry' : full;
  const intro = `Installed agents that may fit; the Agent tool runs one with its id as subagent_type, and \`${command} get <id>\` prints it:`;
  const share = Math.floor((MAX_CHARS - intro.length) / chosen.length) - 1;
  const lines = chosen.map(({ agent, score }) => clip(`- ${agent.id} (${score.toFixed(2)}): ${agent.summary}`, share));
  return [intro, ...lines].join('\n');
}

/** The context for those of the agents that this conversation has not heard of. Nothing, if it has heard of the best. */
export async function announce(
  chosen: Verdict[],
  conversation: unknown,
  context: Context,
): Promise<string | undefined> {
  if (typeof conversation !== 'string') return suggestionText(chosen, context);
  const path = conversationPath(context, conversation, 'suggested');
  const earlier = exists(path)
    ? await Bun.file(path)
        .text()
        .catch(() => '')
    : '';
  const fresh = chosen.filter(({ agent }) => !earlier.includes(`"agent":"${agent.internal.uid}"`));
  if (fresh[0] !== chosen[0]) return undefined;
  const at = context.now().getTime();
  const events = fresh.map(({ agent }): UsageEvent => ({ at, event: 'suggested', agent: agent.internal.uid }));
  // With a read-only home, saying it twice is better than never.
  await Bun.write(path, [earlier, ...events.map((event) => JSON.stringify(event))].join('\n')).catch(() => undefined);
  return suggestionText(fresh, context);
}
