import { deny } from './decision.ts';
import { callOf, grantOf, hasGrants, permits } from './grants.ts';
import type { Hook } from './serve-hook.ts';

/** Refuses a tool that the file of an agent run by the fallback does not grant. */
export const guardHook: Hook = (input, context) => {
  if (!input.agent_id || (input.agent_type ?? 'general-purpose') !== 'general-purpose') return undefined;
  const callId = callOf(input);
  if (!callId) {
    if (!hasGrants(context, String(input.session_id))) return undefined;
    return deny(
      "Agent Registry cannot tell whether this subagent's tools are limited. `agent-registry pin <id>` makes a stored agent run natively.",
    );
  }
  const grant = grantOf(context, callId);
  const tool = String(input.tool_name);
  return grant && !permits(grant, tool)
    ? deny(`The agent file of "${grant.agent}" does not grant ${tool}.`)
    : undefined;
};
