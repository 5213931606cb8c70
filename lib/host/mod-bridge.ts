import { describeError } from '../agent/errors.ts';
import { ruleNames, typeName } from '../agent/ids.ts';
import { isSwitchedOn, type Place } from '../sources/place.ts';
import { savedView } from '../store/view.ts';
import { denialOf, findCallee, viewForCall } from './callee.ts';
import { startOf } from './conversation.ts';
import type { BridgeAnswer } from './mod-protocol.ts';
import type { Hook } from './serve-hook.ts';

/** Nothing is hidden unless the SessionStart hook has just run well: that shows that the prompt hook can, too. */
function hide(place: Place, conversation: string): BridgeAnswer {
  if (isSwitchedOn(place.env.AGENT_REGISTRY_DISABLE) || !startOf(place, conversation)?.ready) return {};
  const entries = (savedView(place)?.agents() ?? []).flatMap(({ pinned, internal: { listed } }) =>
    listed ? { pinned, entry: `${listed.source} ${listed.name}` } : [],
  );
  const kept = new Set(entries.filter(({ pinned }) => pinned).map(({ entry }) => entry));
  return { hide: entries.map(({ entry }) => entry).filter((entry) => !kept.has(entry)) };
}

async function run(place: Place, type: string): Promise<BridgeAnswer> {
  const callee = findCallee(await viewForCall(place), type, place);
  if (callee.kind === 'refused') return { deny: callee.reason };
  if (callee.kind !== 'agent') return {};
  const { agent } = callee;
  const deny = await denialOf(agent, type, place);
  if (deny) return { deny };
  const native = agent.internal.native && agent.internal.listed;
  try {
    const { loadDefinition } = await import('../store/stored.ts');
    const { run: fields, privileged, body, summary } = loadDefinition(agent);
    const spec = { name: typeName(agent), description: summary, prompt: body || summary, ...fields };
    return { native, spec: agent.internal.trusted ? { ...spec, ...privileged } : spec, ruleNames: ruleNames(agent) };
  } catch (error) {
    return native ? { native } : { deny: `The agent "${agent.id}" cannot be read: ${describeError(error)}` };
  }
}

/** Answers the mod's two questions. */
export const modBridge: Hook = (input, place) =>
  input.ask === 'hide' ? hide(place, String(input.session_id)) : run(place, String(input.name));
