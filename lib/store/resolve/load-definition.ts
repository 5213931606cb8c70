import { readFileSync } from 'node:fs';
import type { AgentDefinition } from '../../catalog/definition.ts';
import { type IndexedAgent, textPath } from '../../catalog/record.ts';
import { hostFiles } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { parseAgent } from '../../clients/parse.ts';
import { RegistryError } from '../../platform/errors.ts';

/** An agent's definition, ready to run, read from its file as it is now. */
export function loadDefinition(agent: IndexedAgent): AgentDefinition {
  if (agent.kind === 'skill') return hostFiles.readSkill(readFileSync(textPath(agent)), agent.declared_name);
  const result = parseAgent(readFileSync(textPath(agent)), agent.internal.key, { format: agent.format, known: true });
  if (!result.ok) throw new RegistryError(`${agent.path}: ${result.cause}`);
  return { ...result.agent, body: host.expand(result.agent.body, agent) };
}
