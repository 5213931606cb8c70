import type { AgentDefinition } from '../../../catalog/definition.ts';
import { isBounded } from '../../../catalog/header.ts';
import { editAgent, renderAgent } from '../../../catalog/render.ts';
import { decodeWhole } from '../../../platform/decode.ts';
import type { AgentFileOptions } from '../../client.ts';
import { type ClientHeader, readAsClient } from './header.ts';
import { PRIVILEGED_READERS } from './run-fields.ts';

/** The client drops a file with no description, and sends whatever it has with every request. */
const PLACEHOLDER = '-';

const read = (bytes: Uint8Array): ClientHeader => readAsClient(new TextDecoder().decode(bytes));

/** A file from which Claude Code runs this agent. `bytes` are those of the agent's own file. */
export function agentFile(definition: AgentDefinition, bytes: Uint8Array, options: AgentFileOptions): string {
  const { fields, body } = options.isAsWritten
    ? read(bytes)
    : { fields: { ...definition.run, ...definition.privileged }, body: definition.body };
  const {
    name: _,
    description = definition.description || definition.summary,
    ...others
  }: Record<string, unknown> = fields;
  const isKept = ([key, value]: [string, unknown]): boolean =>
    /^[\w-]+$/.test(key) && isBounded(value) && (options.isTrusted || !(key in PRIVILEGED_READERS));
  const head = { name: options.name, description: options.isDescribed ? description : PLACEHOLDER };
  return renderAgent({ ...head, ...Object.fromEntries(Object.entries(others).filter(isKept)) }, body);
}

/** An agent's own text, with the changes that were made to its generated file. Undefined if they cannot be told. */
export function carryEdit(own: Uint8Array, generated: string, edited: Uint8Array): string | undefined {
  const [before, after] = [readAsClient(generated), read(edited)];
  if (after.fault || !after.fields.name || !after.fields.description) return undefined;
  const changes = Object.keys({ ...before.fields, ...after.fields })
    .filter((key) => !Bun.deepEquals(before.fields[key], after.fields[key]))
    .map((key) => [key, after.fields[key] ?? null]);
  try {
    if (!changes.every(([key, value]) => /^[\w-]+$/.test(String(key)) && isBounded(value))) return undefined;
    return editAgent(
      decodeWhole(own),
      Object.fromEntries(changes),
      after.body === before.body ? undefined : after.body,
    );
  } catch {
    // The agent's own file has no header to edit, or characters that saving it would lose.
    return undefined;
  }
}
