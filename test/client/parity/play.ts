// Plays one scenario on the real client, in one mode.
import fs from 'node:fs';
import { CLAUDE, clientEnv, converse, type Say, type TurnOptions } from '../../support/client.ts';
import { addFiller } from '../../support/fleet.ts';
import { underManagedSettings } from '../../support/managed.ts';
import { type ApiRequest, MockApi, search } from '../../support/mock-api.ts';
import type { Install } from '../../support/product.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { type Behaviour, behaviourOf, type Listed, listedIn, namesIn, suggestedIn } from './behaviour.ts';
import { type Conversation, type Files, type Name, type Scenario, shell, TOPICS, type Turn } from './scenario.ts';

export type Mode = 'native' | 'copy' | 'move';

export interface Played {
  behaviour: Behaviour;
  listed: Listed[];
  /** Whether each of the scenario's `offers` was suggested, and whether the search tool found it. */
  suggested: Record<string, boolean>;
  found: Record<string, boolean>;
  /** What the search tool answered. */
  answers: string[];
  moved: number;
}

function writeAll(w: Sandbox, files: Files = {}): void {
  for (const [path, content] of Object.entries(files)) w.write(path, content);
}

/** With the filler and no budget for descriptions, every agent and skill of a scenario is hidden. */
async function addProduct(w: Sandbox, install: Install, mode: Mode, { withoutMod }: Scenario): Promise<void> {
  await install(w, { withoutMod, init: `init --all --yes${mode === 'move' ? ' --move' : ''}` });
  await w.json('config set description_budget 0');
}

async function changeFiles(w: Sandbox, turn: Turn): Promise<void> {
  writeAll(w, turn.write);
  if (turn.shell) await shell(w, turn.shell);
}

const script = (api: MockApi, { main = [], subagents = [] }: Turn) =>
  Object.assign(api, { main: [...main], subagents: [...subagents] });

interface Held {
  requests: ApiRequest[];
  failures: string[];
}

/** Gives the prompt on the command line, where the client waits for background work before it exits. */
async function sendOne(w: Sandbox, turn: Turn, { args = [], cwd, env, launcher = [] }: TurnOptions): Promise<Held> {
  const api = script(new MockApi(), turn);
  try {
    const command = [...launcher, CLAUDE, '-p', turn.prompt ?? 'hello', ...args];
    const { status, out, err } = await w.spawn(command, { cwd, env: { ...clientEnv(api.url), ...env } });
    return { requests: api.requests, failures: status === 0 ? [] : [(err + out).trim()] };
  } finally {
    api.close();
  }
}

/** The client watches the agents' folders, and takes some seconds. Each turn prints the agents that it has loaded. */
async function waitUntilLoaded(name: string, say: Say): Promise<void> {
  for (let tries = 0; tries < 60; tries++) {
    await Bun.sleep(1000);
    if (/"agents":\[.*?\]/.exec((await say('hello')).printed)?.[0].includes(`"${name}"`)) return;
  }
  throw new Error(`The client never loaded ${name}`);
}

async function sendAll(w: Sandbox, turns: Turn[], options: TurnOptions): Promise<Held> {
  let requests: ApiRequest[] = [];
  const talk = async (say: Say, api: MockApi) => {
    requests = api.requests;
    for (const turn of turns) {
      if (turn !== turns[0]) await changeFiles(w, turn);
      if (turn.waitFor) await waitUntilLoaded(turn.waitFor, say);
      script(api, turn);
      await say(turn.prompt ?? 'hello');
    }
  };
  await converse(w, talk, options);
  return { requests, failures: [] };
}

async function hold(w: Sandbox, conversation: Conversation, launcher: string[]): Promise<Held> {
  const { args, env, cwd = '.', later } = conversation;
  const options = { args, env, cwd: w.at(cwd), launcher };
  await changeFiles(w, conversation);
  return later ? sendAll(w, [conversation, ...later], options) : sendOne(w, conversation, options);
}

/** In a conversation of its own, asks for the work of each name, and has the model search for it. */
async function lookFor(w: Sandbox, { args, cwd, env }: Scenario, names: Name[], launcher: string[]) {
  const [first, ...later] = names.map((name) => ({
    prompt: `Please help me with this task: ${TOPICS[name].toLowerCase()}`,
    main: [search(TOPICS[name])],
  }));
  const { requests } = await hold(w, { ...first, later, args, cwd, env }, launcher);
  const among = (seen: string[]) => Object.fromEntries(names.map((name) => [name, seen.includes(name)]));
  const answers = requests.at(-1)?.results ?? [];
  return {
    answers,
    suggested: among(suggestedIn(requests)),
    found: among(namesIn(answers.join())),
  };
}

export async function play(scenario: Scenario, mode: Mode, w: Sandbox, install: Install): Promise<Played> {
  addFiller(w, 'agent', 'skill');
  writeAll(w, scenario.files);
  await scenario.setUp?.(w);
  const present = Object.keys(scenario.files).filter((path) => fs.existsSync(w.at(path)));
  if (mode !== 'native') await addProduct(w, install, mode, scenario);
  const moved = present.filter((path) => !w.exists(path)).length;

  const launcher = () => (scenario.managed ? underManagedSettings(w, scenario.managed) : []);
  const held = [];
  for (const conversation of [scenario, ...(scenario.restarts ?? [])])
    held.push(await hold(w, conversation, launcher()));
  const requests = held.flatMap(({ requests }) => requests);
  const behaviour = behaviourOf(
    requests,
    held.flatMap(({ failures }) => failures),
    w,
  );
  const wanted = mode === 'native' ? [] : (Object.keys(scenario.offers ?? {}) as Name[]);
  const offered =
    wanted.length > 0 ? await lookFor(w, scenario, wanted, launcher()) : { suggested: {}, found: {}, answers: [] };
  return { behaviour, listed: listedIn(requests), moved, ...offered };
}
