// What `check` and `doctor` say of a file that Claude Code reads.
import type { AgentDefinition } from '../../../catalog/definition.ts';
import type { Kind } from '../../../catalog/record.ts';
import { decode } from '../../../platform/decode.ts';
import type { FileFault } from '../../client.ts';
import { whyDropped, whySkillMisread } from './faults.ts';
import { readAsClient } from './header.ts';
import { findSlips } from './lint.ts';

function error(verb: 'drops' | 'misreads', cause: string): FileFault {
  return { code: `client-${verb}`, message: `Claude Code ${verb} it: ${cause}`, isError: true };
}

/** A header's slips, but not for the key that the file's error already names. */
function slipsIn(fields: Record<string, unknown>, kind: Kind, fault = ''): FileFault[] {
  const named = /its key ("[^"]+")/.exec(fault)?.[1];
  return findSlips(fields, kind).filter(({ message }) => !named || !message.includes(named));
}

export function checkAgent(bytes: Uint8Array, definition?: AgentDefinition): FileFault[] {
  const { fields } = readAsClient(decode(bytes));
  // A file with a `call_sign` in place of a name is written for the registry, which runs it.
  const fault = fields.name || !fields.call_sign ? definition?.clientFault : undefined;
  const errors = fault ? [error(definition?.clientDrops ? 'drops' : 'misreads', fault)] : [];
  return [...errors, ...slipsIn(fields, 'agent', fault)];
}

export function checkUnread(bytes: Uint8Array, key: string, cause?: string): FileFault | undefined {
  const header = readAsClient(new TextDecoder().decode(bytes));
  // Notes among the agents are no fault, but a header whose every key is misspelt makes an agent look like notes.
  const isMeant = cause !== undefined || findSlips(header.fields, 'agent').length > 0;
  const dropped = isMeant ? whyDropped(key, header) : undefined;
  return dropped ? error('drops', cause ?? dropped) : undefined;
}

export function checkSkill(bytes: Uint8Array): FileFault[] {
  const fault = whySkillMisread(bytes);
  return [...(fault ? [error('misreads', fault)] : []), ...slipsIn(readAsClient(decode(bytes)).fields, 'skill')];
}
