import type { AgentDefinition } from '../../catalog/definition.ts';
import { fieldKey } from '../../catalog/header.ts';
import { readAsClient } from '../../clients/claude/files/header.ts';
import { clientToolLists, haveSameEffect } from '../../clients/claude/files/tool-lists.ts';
import { decode } from '../../platform/decode.ts';
import { headerFields, ruleTargets } from '../references/fields.ts';

/** Front matter that Claude Code reads from a file, and that a mod has no way to give it. */
const FILE_ONLY_FIELDS = ['observer', 'observerMessage', 'observeSubagents', 'experimental'];
const FILE_ONLY_CLUE = new RegExp(`(${FILE_ONLY_FIELDS.join('|')})["']?\\s*:`);

/** Why an agent's own front matter works only while Claude Code loads its file, if it does. */
export function lostByMoving(definition: AgentDefinition, bytes: Uint8Array): string | undefined {
  const { run, privileged, clientFault, clientDrops } = definition;
  if (clientFault && !clientDrops && !haveSameEffect(clientToolLists(readAsClient(decode(bytes)).fields), run))
    return `it would run with other tools than Claude Code now gives it, because ${clientFault}`;
  const fields = headerFields(bytes, FILE_ONLY_CLUE);
  const lost = [
    ...Object.keys(privileged),
    // The memory folder is named after the agent's type, which gains a prefix in the store.
    ...(run.memory ? ['memory'] : []),
    ...FILE_ONLY_FIELDS.filter((name) => fields.has(fieldKey(name))).map((name) => `"${name}" field`),
  ];
  if (lost.length > 0) return `it would lose its ${lost.join(' and ')}`;
  const forMainAgent = run.initialPrompt ? 'initialPrompt' : ruleTargets(run.tools).length > 0 && 'Agent(…) list';
  return forMainAgent
    ? `with its ${forMainAgent} it may be meant for "claude --agent", which needs the file`
    : undefined;
}
