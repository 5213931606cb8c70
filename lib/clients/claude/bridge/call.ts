import { typeName } from '../../../catalog/ids.ts';
import { nearNames } from '../../../catalog/near-names.ts';
import { type IndexedAgent, isSuggestible } from '../../../catalog/record.ts';
import type { Context } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { clip, plainLine, someOf } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { loadDefinition } from '../../../store/resolve/load-definition.ts';
import { findCallee, refusalOf } from '../hooks/callee.ts';
import { asCallable } from '../listing/callable.ts';
import { callableUnder } from '../mod/limits.ts';
import { type Bridge, type CallAnswer, OUR_PREFIX, type StoredSpec } from '../mod/protocol.ts';

const MOST_LISTED = 12;

function specOf(agent: IndexedAgent): StoredSpec {
  const { run, privileged, body, summary } = loadDefinition(agent);
  const spec = { name: typeName(agent), description: clip(summary, 60), prompt: body || summary, ...run };
  return {
    uid: agent.internal.uid,
    name: agent.name,
    spec: agent.internal.trusted ? { ...spec, ...privileged } : spec,
  };
}

/** In place of the client's own message, which would name every hidden agent. */
function notFound(index: RegistryIndex, { name, available, limits }: Bridge['call'][0]): string {
  const agents = index.agents();
  const canCall = callableUnder(limits);
  const unlisted = new Set(
    agents.flatMap(({ pinned, internal }) => (internal.native && !pinned && internal.listed?.name) || []),
  );
  const listed = available.filter((other) => !unlisted.has(other) && !other.startsWith(OUR_PREFIX));
  const ours = agents.filter((agent) => isSuggestible(agent) && canCall(asCallable(agent))).map(({ id }) => id);
  const near = nearNames(name, [...new Set([...listed, ...ours])]);
  return [
    `Agent type '${clip(plainLine(name), 200)}' not found.`,
    near.length > 0 ? `Near names: ${near.join(', ')}.` : [],
    listed.length > 0 ? `Listed agents: ${someOf(listed, MOST_LISTED)}.` : [],
    "Agent Registry's search finds the unlisted ones.",
  ]
    .flat()
    .join(' ');
}

/** How to run a name that the client does not know. */
export function answerCall(index: RegistryIndex, question: Bridge['call'][0], context: Context): CallAnswer {
  const { name, available, limits } = question;
  const callee = findCallee(index, name, context.now(), limits.closed);
  if (callee.kind === 'refused') return { deny: callee.reason };
  if (callee.kind !== 'agent') return { deny: notFound(index, question) };
  const { agent } = callee;
  const deny = refusalOf(agent, name, limits);
  if (deny) return { deny };
  const listedAs = agent.internal.native && agent.internal.listed?.name;
  if (listedAs && listedAs !== name && available.includes(listedAs)) return { rename: listedAs };
  try {
    return specOf(agent);
  } catch (error) {
    return { deny: `The agent "${agent.id}" cannot be read: ${describeError(error)}` };
  }
}

/** One that cannot be read is left out, and its call will say why. */
export function answerSpecs(index: RegistryIndex, { uids }: Bridge['specs'][0]): Bridge['specs'][1] {
  const wanted = new Set(uids);
  const agents: StoredSpec[] = [];
  for (const agent of index.agents().filter(({ internal }) => wanted.has(internal.uid))) {
    try {
      agents.push(specOf(agent));
    } catch {}
  }
  return { agents };
}
