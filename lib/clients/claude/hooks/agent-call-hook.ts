import { describeError } from '../../../platform/errors.ts';
import { asObject } from '../../../platform/json.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { currentIndex } from '../../../store/index/current.ts';
import { savedIndex } from '../../../store/index/registry-index.ts';
import { looseName } from '../mod/conversation.ts';
import { findCallee, refusalOf } from './callee.ts';
import { readLimits, withCurrentRules } from './client-limits.ts';
import { deny, rewrite } from './decision.ts';
import type { Hook } from './serve-hook.ts';

/** Enforces the registry where that is switched on. Where there is no mod, it also runs the agents of the store. */
export const agentCallHook: Hook = async (input, context) => {
  const call = asObject(input.tool_input);
  const type = call.subagent_type;
  if (typeof type !== 'string' || !type) return undefined;
  // A call must not wait for a rebuild that it can do without.
  const index = savedIndex(context) ?? (await currentIndex(context)).index;
  const limits = readLimits(index, context, input.agent_id ? undefined : input.agent_type);
  const callee = findCallee(index, type, context.now(), limits.closed);
  const { enforce, enforce_allow: allowed } = index.header.settings;
  if (callee.kind === 'unregistered' && enforce && !allowed.includes(type)) {
    const reason = `"${clip(plainLine(type), 200)}" is neither registered with Agent Registry nor built in, and the "enforce" setting is on.`;
    return deny(
      `${reason} \`agent-registry search\` finds registered agents; the user can add this one with \`agent-registry init\`.`,
    );
  }
  if (context.env.AGENT_REGISTRY_MOD === input.session_id) return undefined;
  if (callee.kind === 'refused') return deny(callee.reason);
  if (callee.kind !== 'agent') return undefined;

  const { agent } = callee;
  const listedAs =
    (agent.internal.native || limits.closed.length > 0) && !agent.internal.clientDrops && agent.internal.listed?.name;
  if (listedAs && looseName(listedAs) === looseName(type)) return undefined;
  const refusal = refusalOf(agent, type, withCurrentRules(limits, context));
  if (refusal) return deny(refusal);
  if (listedAs) return rewrite({ ...call, subagent_type: listedAs });
  try {
    const { runAsGeneralPurpose } = await import('./fallback.ts');
    return runAsGeneralPurpose(agent, call, input, context);
  } catch (error) {
    return deny(`The agent "${agent.id}" cannot run: ${describeError(error)}`);
  }
};
