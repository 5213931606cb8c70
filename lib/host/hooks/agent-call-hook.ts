import { describeError } from '../../platform/errors.ts';
import { asObject } from '../../platform/json.ts';
import { clip, plainLine } from '../../platform/text.ts';
import { PROBE } from '../mod/protocol.ts';
import { denialOf, findCallee, indexForCall, OUR_PREFIX } from './callee.ts';
import { deny, rewrite } from './decision.ts';
import type { Hook } from './serve-hook.ts';

/** Enforces the registry where that is switched on, and runs agents that the client has not loaded where no mod did. */
export const agentCallHook: Hook = async (input, context) => {
  const call = asObject(input.tool_input);
  const type = call.subagent_type;
  if (typeof type !== 'string' || !type || call.prompt === PROBE) return undefined;
  const index = await indexForCall(context);
  const callee = await findCallee(index, type, context);
  const { enforce, enforce_allow: allowed } = index.header.settings;
  if (callee.kind === 'refused') return deny(callee.reason);
  if (callee.kind === 'unregistered' && enforce && !allowed.includes(type)) {
    const reason = `"${clip(plainLine(type), 200)}" is neither registered with Agent Registry nor built in, and the "enforce" setting is on.`;
    return deny(
      `${reason} \`agent-registry search\` finds registered agents; the user can add this one with \`agent-registry init\`.`,
    );
  }
  if (callee.kind !== 'agent' || type.startsWith(OUR_PREFIX)) return undefined;

  const { agent } = callee;
  const { native, listed } = agent.internal;
  if (native && listed?.name === type) return undefined;
  const denial = await denialOf(agent, type, context);
  if (denial) return deny(denial);
  if (native && listed) return rewrite({ ...call, subagent_type: listed.name });
  try {
    const { runAsGeneralPurpose } = await import('./fallback.ts');
    return runAsGeneralPurpose(agent, call, input, context);
  } catch (error) {
    return deny(`The agent "${agent.id}" cannot run: ${describeError(error)}`);
  }
};
