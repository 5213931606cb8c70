// An organisation's policy keeps a user's mod from the listings' text. It leaves the mod two things, for the user's own
// items: to withhold an agent, which takes it out of dispatch too, and to change a skill's description.
import type { Engine, On, ToolCall } from './api.ts';
import { ask } from './bridge.ts';
import { conversation, setTool } from './conversation.ts';
import type { Answered, MenuSkills, Offered } from './protocol.ts';

/** By name, whether an agent is offered. */
const offered = new Map<string, boolean>();
/** By the id of each call that has yet to start its agent, the name that it gave. */
const admitted = new Map<string | undefined, string>();
let batch: { agents: Offered[]; done: Promise<void> } | undefined;
let descriptions: Record<string, string> = {};
let [names, isFirst, wasCleared, isMenuOpen, commandCount] = ['', true, false, false, 0];
let skills: MenuSkills;
/** By command, its own description. The client's list of commands has the shortened ones. */
const originals = new Map<string, string>();
/** A subagent has started that may lack the search tool, and so needs the skills' descriptions. */
let hasSubagent = false;

const loose = (name = ''): string => name.toLowerCase().replace(/[\s_-]/g, '');

const isUsers = ({ name, source }: MenuSkills['commands'][0]): boolean =>
  source !== 'builtin' && !name.startsWith('agent-registry');

async function readSkills($: Engine): Promise<MenuSkills> {
  const [all, { context }] = await Promise.all([$.command.list(), $.session.usage({})]);
  const commands = all
    .filter(isUsers)
    .map((one) => ({ ...one, description: originals.get(one.name) ?? one.description }));
  commandCount = commands.length;
  return { commands, window: context.window };
}

/** Only this report leaves out what Claude may not call. It is slow, and fixes the descriptions as they are now. */
async function dropManualSkills($: Engine): Promise<void> {
  const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
  const callable = new Set(breakdown?.skills?.skillFrontmatter.map(({ name }) => name));
  skills.commands = skills.commands.filter(({ name }) => callable.has(name));
}

function describe($: Engine, next: Record<string, string>): void {
  // Every command is then asked about again, which takes the client a while.
  if (Object.keys({ ...descriptions, ...next }).length > 0) $.ui.invalidate('command.describe');
  descriptions = next;
}

/** They have their listings by now, and the next one is the main conversation's. */
function forgetSubagents($: Engine): void {
  if (hasSubagent) $.ui.invalidate('command.describe');
  hasSubagent = false;
}

export async function startUnderPolicy($: Engine): Promise<Answered<'start'> | undefined> {
  forgetSubagents($);
  describe($, {});
  const [turns, { agentType }, read] = await Promise.all([
    $.session.turns(),
    $.session.info(),
    readSkills($),
    ask($, 'wake', {}, true),
  ]);
  skills = read;
  // Nothing here tells which tools a main agent was given.
  const answer = await ask($, 'start', { continues: turns > 0 && !wasCleared, skills, canSearch: !agentType }, true);
  for (const name of answer?.note.withheld ?? []) offered.set(name, false);
  [names, isFirst] = [answer?.note.names ?? '', !answer?.note.withheld];
  setTool($, answer?.note.hasTool === true);
  // Only a tool that is listed can be checked against the deny rules. If the policy has refused it, the check throws.
  const call = { tool: 'agent_registry_search', input: { query: '' } };
  const check = conversation.hasTool && (await $.tool.check(call).catch(() => ({ decision: 'deny' })));
  if (check && check.decision === 'deny') setTool($, false);
  else describe($, answer?.descriptions ?? {});
  return answer;
}

async function decide($: Engine, agents: Offered[]): Promise<void> {
  conversation.started ??= startUnderPolicy($);
  // The client offers its agents together, so the others have come by the time that it answers.
  const [started] = await Promise.all([conversation.started, $.clock.sleep(0)]);
  batch = undefined;
  if (started?.hasUnknownSkills || !isFirst) await dropManualSkills($);
  const fresh = agents.filter(({ agent }) => !offered.has(agent));
  const answer =
    started && (await ask($, 'offers', { agents: fresh, skills, canSearch: conversation.hasTool, isFirst }));
  isFirst = false;
  for (const { agent } of fresh) offered.set(agent, !answer?.withheld?.includes(agent));
  if (!answer?.names) return;
  names += answer.names;
  conversation.hides = true;
  conversation.owed.push(answer.names);
}

/** Called with each prompt. The names are owed again if the prompt that carried them was taken back. */
export async function promptUnderPolicy($: Engine, wasTakenBack: boolean): Promise<void> {
  conversation.started ??= startUnderPolicy($);
  await conversation.started;
  forgetSubagents($);
  if (wasTakenBack && names) conversation.owed = [names];
  if ((await $.command.list()).filter(isUsers).length === commandCount && !isFirst) return;
  skills = await readSkills($);
  await decide($, []);
}

export function admitting<T>({ tool_use_id: id, subagent_type: name }: ToolCall, call: () => Promise<T>): Promise<T> {
  admitted.set(id, loose(name));
  return call().finally(() => admitted.delete(id));
}

function followDraft<Draft extends { text: string }>($: Engine, draft: Draft): Draft {
  if (draft.text && isMenuOpen !== /^\/|\s\/[\w:-]*$/.test(draft.text)) {
    isMenuOpen = !isMenuOpen;
    $.ui.invalidate('command.describe');
  }
  return draft;
}

function offerAll(): void {
  for (const name of offered.keys()) offered.set(name, true);
}

export function hookPolicy(on: On): void {
  conversation.reveal = () => {
    offerAll();
    const short = skills.commands.filter(({ name }) => Object.hasOwn(descriptions, name));
    descriptions = {};
    const lines = short.map(({ name, description }) => `- ${name}: ${description}`);
    return ['The agents are listed again with the next request.', ...lines].join('\n');
  };

  on('agent.offer', async ($, e, next) => {
    if (conversation.canRewrite) return next(e);
    if (!offered.has(e.agent)) {
      const agents: Offered[] = [];
      batch ??= { agents, done: decide($, agents) };
      batch.agents.push(e);
      await batch.done;
    }
    const isAdmitted = admitted.size > 0 && [...admitted.values()].includes(loose(e.agent));
    return offered.get(e.agent) !== false || e.agentId || isAdmitted ? next(e) : { isOffered: false };
  });

  // Any request that goes out meanwhile lists the admitted agent, so its time is kept short.
  on('agent.spawn', ($, e, next) => {
    hasSubagent ||= e.subagentType !== 'general-purpose';
    $.ui.invalidate('command.describe');
    return next(e).finally(() => admitted.delete(e.tool_use_id));
  });

  // A workflow's agents start after its call has returned. One that works out their names may mean any.
  on('tool.call', { tool: 'Workflow' }, (_, e, next) => {
    const rest = e.script?.replace(/\bagentType['"]?\s*:\s*(['"`])([^'"`$\\]+)\1(?=\s*[,}])/g, (_all, _quote, name) => {
      admitted.set(name, loose(name));
      return '';
    });
    if (rest === undefined || /\bagentType\b|\bworkflow\(/.test(rest)) offerAll();
    return next(e);
  });

  on('command.describe', { provider: { tier: 'user' } }, (_, e, next) => {
    originals.set(e.command, e.description);
    const isWhole = isMenuOpen || conversation.canRewrite || hasSubagent;
    const isShort = !isWhole && Object.hasOwn(descriptions, e.command);
    return next(isShort ? { ...e, description: descriptions[e.command] as string } : e);
  });

  // The menu shows the same descriptions as the listing, so they are whole while a command is being typed.
  on('prompt.edit', async ($, e, next) => followDraft($, await next(e)));
  on('prompt.change', ($, e, next) => next(followDraft($, e)));

  on('session.end', (_, e, next) => {
    [conversation.started, wasCleared] = [undefined, e.reason === 'clear'];
    offered.clear();
    return next(e);
  });
}
