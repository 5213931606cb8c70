import type { IndexedAgent } from '../../../catalog/record.ts';
import type { Context } from '../../../platform/context.ts';
import { loadDefinition } from '../../../store/resolve/load-definition.ts';
import { recordUsage } from '../../../store/state/usage.ts';
import { deny, rewrite } from './decision.ts';
import { recordGrant, whyUnguardable } from './grants.ts';
import type { HookInput } from './serve-hook.ts';

/** The Agent tool takes only these. */
const MODEL_FAMILY = /sonnet|opus|haiku|fable/;

/** Turns a call of a stored agent into one of `general-purpose` that carries its text. The guard holds it to its tools. */
export function runAsGeneralPurpose(
  agent: IndexedAgent,
  call: Record<string, unknown>,
  input: HookInput,
  context: Context,
): object {
  const { run, privileged, body } = loadDefinition(agent);
  const decline = (why: string): object =>
    deny(
      `"${agent.id}" cannot run without Claude Code's mods, as ${why}. \`agent-registry pin ${agent.id}\` makes it a native agent; \`agent-registry get ${agent.id}\` prints it.`,
    );
  const [needed] = agent.internal.trusted ? Object.keys(privileged) : [];
  if (needed) return decline(`it would lose its ${needed}`);

  const { tools, disallowedTools } = run;
  const notes: string[] = [];
  if (tools || disallowedTools?.length) {
    const { tool_use_id: id, session_id: conversation } = input;
    if (
      typeof id !== 'string' ||
      typeof conversation !== 'string' ||
      call.team_name ||
      call.isolation === 'remote' ||
      run.isolation === 'remote'
    ) {
      return decline('its tool limits could not be enforced');
    }
    const gap = whyUnguardable({ agent: agent.id, tools, disallowedTools });
    if (gap) return decline(gap);
    recordGrant(context, conversation, id, { agent: agent.id, tools, disallowedTools });
    if (tools) notes.push(`Tools that you may use: ${tools.join(', ') || 'none'}. Any other call is refused.`);
    if (disallowedTools?.length) notes.push(`Tools that are refused: ${disallowedTools.join(', ')}.`);
  }
  recordUsage(context, [{ event: 'started', agent: agent.internal.uid, run: String(input.tool_use_id) }]);
  return rewrite({
    model: MODEL_FAMILY.exec(run.model ?? '')?.[0],
    isolation: run.isolation,
    ...call,
    ...(run.background && { run_in_background: true }),
    subagent_type: 'general-purpose',
    prompt: [`You are the agent "${agent.id}". Its instructions:`, body, ...notes, '# Your task', call.prompt].join(
      '\n\n',
    ),
  });
}
