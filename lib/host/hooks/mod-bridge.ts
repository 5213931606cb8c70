import { ruleNames, typeName } from '../../agent/ids.ts';
import { describeError } from '../../platform/errors.ts';
import type { BridgeAnswer } from '../mod/protocol.ts';
import { denialOf, findCallee, indexForCall } from './callee.ts';
import type { Hook } from './serve-hook.ts';

/** Tells the mod how to run the agent that a call names. */
export const modBridge: Hook = async (input, context): Promise<BridgeAnswer> => {
  const type = String(input.name);
  const callee = await findCallee(await indexForCall(context), type, context);
  if (callee.kind === 'refused') return { deny: callee.reason };
  if (callee.kind !== 'agent') return {};
  const { agent } = callee;
  const deny = await denialOf(agent, type, context);
  if (deny) return { deny };
  const native = agent.internal.native && agent.internal.listed;
  try {
    const { loadDefinition } = await import('../../store/resolve/load-definition.ts');
    const { run: fields, privileged, body, summary } = loadDefinition(agent);
    const spec = { name: typeName(agent), description: summary, prompt: body || summary, ...fields };
    return { native, spec: agent.internal.trusted ? { ...spec, ...privileged } : spec, ruleNames: ruleNames(agent) };
  } catch (error) {
    return native ? { native } : { deny: `The agent "${agent.id}" cannot be read: ${describeError(error)}` };
  }
};
