import type { AgentCall, Engine, Next, On, ToolAnswer, ToolCall, WorkflowCall } from './api.ts';
import { type Conversation, looseName } from './conversation.ts';
import { type Item, OUR_PREFIX } from './protocol.ts';
import { recordSkillUse } from './runs.ts';
import { callAs, isDeniedNow, registeredType, runFromStore } from './stored.ts';
import { ensureChecked } from './update.ts';
import { prepareWorkflow } from './workflows.ts';

const NOT_FOUND = /^Agent type '.*' not found\. Available agents: (.*)$/s;

/** The agent types that the client has, if it refused a call because the type is none of them. */
function typesIfNotFound({ isError, text = '' }: ToolAnswer): string[] | undefined {
  return isError ? NOT_FOUND.exec(text)?.[1]?.split(', ') : undefined;
}

async function callAgent(
  $: Engine,
  conversation: Conversation,
  call: AgentCall,
  next: Next<AgentCall, ToolAnswer>,
): Promise<ToolAnswer> {
  const name = call.subagent_type;
  if (!name) return next(call);
  const find = (): Item | undefined => conversation.find(name.replace(OUR_PREFIX, ''));
  // The client may have an agent of this name that the index did not expect, and then that one runs.
  if (find() && !find()?.listed) await ensureChecked($, conversation);
  const item = find();
  const isStored = item ? !item.listed : name.startsWith(OUR_PREFIX);
  // A policy keeps the mod from the hooks' input. So the call is first made as it is, for hooks and rules to judge.
  if (isStored && conversation.hiding === 'policy' && !conversation.loaded.agents.has(item?.id ?? name)) {
    const judged = await next(call);
    if (!NOT_FOUND.test(judged.text ?? '')) return judged;
  }
  if (isStored) {
    const type = item && conversation.canCall(item) ? registeredType(conversation, item) : undefined;
    if (item && type && !(await isDeniedNow($, conversation, item))) {
      const answer = await callAs(conversation, call, type, next);
      // A turn that began while agents were being registered in the background does not know the later ones.
      if (!typesIfNotFound(answer)) return answer;
    }
    const ran = await runFromStore($, conversation, call, [...conversation.loaded.agents.keys()], next);
    if (ran) return ran;
  }

  // Our id is the client's name, unless that name is unsafe to type or has a folder in it.
  const listedAs = item?.listed?.name ?? name;
  const answer = await callAs(conversation, call, looseName(listedAs) === looseName(name) ? name : listedAs, next);
  const available = isStored ? undefined : typesIfNotFound(answer);
  if (available === undefined) return answer;
  return (await runFromStore($, conversation, call, available, next)) ?? answer;
}

/**
 * A forked skill whose agent is not loaded would run as the general one, with every tool. That is so while its agent
 * is moved, and for the conversation in which the file comes back. Returns why such a skill must wait.
 */
function whySkillWaits(conversation: Conversation, skill: string): string | undefined {
  const name = conversation.items.find(({ kind, id }) => kind === 'skill' && id === skill.replace(/^\//, ''))?.runsAs;
  const agent = name === undefined || conversation.loaded.agents.has(name) ? undefined : conversation.find(name);
  if (!agent?.moved && !agent?.isLate) return undefined;
  const remedy = agent.isLate
    ? 'Its file is back, and loads'
    : `"agent-registry restore ${agent.id}" puts its file back, which loads`;
  return `This skill runs as the agent "${agent.id}", which Agent Registry had moved, so it would now run without that agent's limits. ${remedy} with the next conversation.`;
}

/** What the client has loaded passes through, and starts no process. The rest is looked up in the store. */
export function hookCalls(on: On, conversation: Conversation): void {
  on<AgentCall>('tool.call', { tool: 'Agent' }, ($, e, next) => callAgent($, conversation, e, next));
  on<WorkflowCall>('tool.call', { tool: 'Workflow' }, async ($, e, next) =>
    next(await prepareWorkflow($, conversation, e)),
  );
  on<ToolCall & { skill?: string }>('tool.call', { tool: 'Skill' }, async ($, e, next) => {
    const deny = whySkillWaits(conversation, String(e.skill));
    if (deny) return { deny };
    const answer = await next(e);
    if (!answer.deny && !answer.isError) await recordSkillUse($, conversation, String(e.skill));
    return answer;
  });
  on('command.run', (_, e, next) => {
    const text = whySkillWaits(conversation, e.command);
    return text ? { text } : next(e);
  });
}
