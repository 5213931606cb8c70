import type { Engine, WorkflowCall } from './api.ts';
import { configOf } from './bridge.ts';
import type { Conversation } from './conversation.ts';
import { admit, EVERY_AGENT } from './offers.ts';
import { registeredType } from './stored.ts';

const NAMED_TYPE = /(\bagentType['"]?\s*:\s*)(['"`])([^'"`$\\]+)\2(?=\s*[,}])/g;

/** The script that a call runs: inline, in a file, or saved under a name. Undefined when it cannot be read. */
async function scriptOf($: Engine, { script, scriptPath, name }: WorkflowCall): Promise<string | undefined> {
  if (script && !scriptPath) return script;
  const folders = [`${await $.session.root()}/.claude`, await configOf($)];
  for (const path of scriptPath ? [scriptPath] : folders.map((folder) => `${folder}/workflows/${name}.js`)) {
    const text = await $.fs.read(path).catch(() => undefined);
    if (text !== undefined) return text;
  }
  return undefined;
}

/** The agent types that a script calls. Undefined when it works one out as it runs, or starts another workflow. */
function typesIn(script: string | undefined): string[] | undefined {
  if (script === undefined || /\bagentType\b|\bworkflow\(/.test(script.replace(NAMED_TYPE, ''))) return undefined;
  return [...script.matchAll(NAMED_TYPE)].map((match) => match[3] ?? '');
}

/** Points each `agentType: 'name'` that means a moved agent at the type under which it is registered. */
function withMovedAgents(script: string, conversation: Conversation): string {
  return script.replace(NAMED_TYPE, (whole, key: string, _, name: string) => {
    const item = conversation.items.find(
      ({ moved, names }) => moved && names.includes(name) && conversation.find(name)?.moved === moved,
    );
    const type = item && conversation.canCall(item) && registeredType(conversation, item);
    return type ? `${key}'${type}'` : whole;
  });
}

/** A workflow's agents start after its call has returned, so under a policy they are let through for good. */
export async function prepareWorkflow(
  $: Engine,
  conversation: Conversation,
  call: WorkflowCall,
): Promise<WorkflowCall> {
  const script = call.script && withMovedAgents(call.script, conversation);
  const prepared = script === call.script ? call : { ...call, script };
  if (conversation.hiding !== 'policy') return prepared;
  for (const name of typesIn(await scriptOf($, prepared)) ?? [EVERY_AGENT]) admit(conversation, name);
  return prepared;
}
