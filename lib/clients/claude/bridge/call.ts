import { typeName } from '../../../catalog/ids.ts';
import { clip } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { loadDefinition } from '../../../store/resolve/load-definition.ts';
import type { AgentSpec } from '../mod/protocol.ts';

/** An agent that no file serves here, or whose new file the client has yet to notice, ready for the mod to register. */
export function unservedSpec(index: RegistryIndex, name: string, now: Date): AgentSpec | undefined {
  const agent = index
    .agents()
    .find(({ id, runtime, internal }) => (internal.unserved || runtime) && [id, internal.listed?.name].includes(name));
  if (!agent || agent.internal.denied || Date.parse(agent.expires_at ?? '') <= now.getTime()) return undefined;
  const { run, privileged, body, summary } = loadDefinition(agent);
  const spec = { name: typeName(agent), description: clip(summary, 60), prompt: body || summary, ...run };
  return agent.internal.trusted ? { ...spec, ...privileged } : spec;
}

/** The client's own name for an agent that our commands print under another id. */
export function clientType(index: RegistryIndex, id: string): string | undefined {
  const { native, listed } = index.agents().find((agent) => agent.id === id)?.internal ?? {};
  return native && listed?.name !== id ? listed?.name : undefined;
}
