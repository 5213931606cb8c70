import { savedIndex } from '../../../store/index/registry-index.ts';
import { recordUsage } from '../../../store/state/usage.ts';
import { findCallee } from './callee.ts';
import { callOf } from './grants.ts';
import type { Hook } from './serve-hook.ts';

/** Counts the runs of registered agents on SubagentStart and SubagentStop, where no mod does. */
export const runHook: Hook = (input, context) => {
  const { agent_id: run, agent_type: type, hook_event_name: event } = input;
  if (typeof run !== 'string' || typeof type !== 'string') return undefined;
  const index = savedIndex(context);
  const callee = index && findCallee(index, type, context.now());
  if (callee?.kind === 'agent') {
    recordUsage(context, [
      { event: event === 'SubagentStart' ? 'started' : 'ended', agent: callee.agent.internal.uid, run },
    ]);
  } else if (event === 'SubagentStop' && type === 'general-purpose') {
    // The fallback recorded the start under the id of the call.
    recordUsage(context, [{ event: 'ended', run: callOf(input) }]);
  }
  return undefined;
};
