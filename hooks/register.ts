// The mod. It runs inside Claude Code, with no Bun or Node API. It only carries out what our hooks decide.

import type { AgentCall, Engine, On, ToolAnswer } from '../lib/host/mod/api.ts';
import { type BridgeAnswer, type HideNote, hideNotePath, PROBE } from '../lib/host/mod/protocol.ts';

let cwd: string | undefined;
/** As `source name`. */
let hidden = new Set<string>();
/** What the client has loaded and no rule denies, with where it came from. */
const loaded = new Map<string, string>();
/** The names that a probe found no rule against. */
const cleared = new Set<string>();
/** The client asks about an agent once more as it starts it, so each call in flight lets its own through. */
const inFlight = new Map<string, number>();

/** What the SessionStart hook said to hide at this very start. If it did not run, or not well, that is nothing. */
async function readHidden($: Engine, conversation: string): Promise<Set<string>> {
  try {
    const config = (await $.env.get('CLAUDE_CONFIG_DIR')) || `${await $.env.get('HOME')}/.claude`;
    const note: HideNote = JSON.parse(await $.fs.read(hideNotePath(config, conversation)));
    return new Set(note.start === (await $.env.get('AGENT_REGISTRY_START')) ? note.hide : []);
  } catch {
    return new Set();
  }
}

/** An empty answer when Bun or the index is missing: then the call passes as it is. */
async function ask($: Engine, name: string): Promise<BridgeAnswer> {
  try {
    cwd ??= await $.session.cwd();
    const hooks = `${$.plugin.root}/hooks`;
    const argv = ['/bin/sh', '-c', '. "$0"', `${hooks}/run.sh`, `${hooks}/mod_bridge.js`];
    return JSON.parse((await $.process.run(argv, { stdin: JSON.stringify({ cwd, name }) })).stdout);
  } catch {
    return {};
  }
}

async function admit(type: string, call: () => Promise<ToolAnswer>): Promise<ToolAnswer> {
  inFlight.set(type, (inFlight.get(type) ?? 0) + 1);
  try {
    return await call();
  } finally {
    inFlight.set(type, (inFlight.get(type) ?? 1) - 1);
  }
}

/** A stored agent runs under our prefix, past any rule on its own name. So the client is asked about that name first. */
async function denial($: Engine, names: string[]): Promise<string | undefined> {
  for (const subagentType of names.filter((name) => !loaded.has(name) && !cleared.has(name))) {
    const { deny } = await $.agent.spawn({ subagentType, prompt: PROBE });
    if (deny?.includes('permission rule')) return deny;
    cleared.add(subagentType);
  }
  return undefined;
}

/** The turn's own list of agent types is fixed, but a call that the mod makes sees one registered a moment ago. */
async function runStored(
  $: Engine,
  call: AgentCall,
  answer: BridgeAnswer,
  signal: unknown,
): Promise<ToolAnswer | undefined> {
  if (!answer.spec) return undefined;
  const deny = await denial($, answer.ruleNames ?? []);
  if (deny) return { deny };
  const { agent } = await $.agent.register(answer.spec);
  const { tool, tool_use_id: _, agentId, ...input } = call;
  const ran = await admit(agent, () =>
    $.agent.call({ tool, input: { ...input, subagent_type: agent }, agentId }, { signal }),
  );
  if (ran.deny || ran.isError) return { deny: ran.deny ?? ran.text };
  return { result: ran.result, context: ran.context };
}

export function register(on: On): void {
  on('classic.SessionStart', async ($, e, next) => {
    cwd = e.cwd;
    await $.env.set('AGENT_REGISTRY_START', String(Math.random()));
    await $.env.set('AGENT_REGISTRY_MOD', e.session_id);
    const result = await next(e);
    hidden = await readHidden($, e.session_id);
    return result;
  });

  on('session.start', async ($, e, next) => {
    // After a reload of the mod, no SessionStart comes.
    if (!cwd) hidden = await readHidden($, await $.session.id());
    return next(e);
  });

  on('agent.offer', ($, e, next) => {
    loaded.set(e.agent, e.source);
    const isLazy = hidden.has(`${e.source} ${e.agent}`) || e.agent.startsWith(`${$.plugin.name}:`);
    return isLazy && !e.agentId && !inFlight.get(e.agent) ? { isOffered: false } : next(e);
  });

  on('agent.spawn', (_, e, next) => (e.prompt.includes(PROBE) ? { deny: 'It is not denied.' } : next(e)));

  on('tool.call', { tool: 'Agent' }, async ($, e, next) => {
    const name = e.subagent_type;
    if (!name || loaded.get(name) === 'built-in') return next(e);
    const answer = await ask($, name);
    if (answer.deny) return { deny: answer.deny };
    const { native } = answer;
    const type = native && loaded.get(native.name) === native.source ? native.name : undefined;
    const ran = type ? undefined : await runStored($, e, answer, next.signal);
    return ran ?? admit(type ?? name, () => next({ ...e, subagent_type: type ?? name }));
  });
}
