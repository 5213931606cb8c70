// Only an interactive client registers agents in the background, so a stand-in plays the client here.
import { expect, test } from 'bun:test';
import { hookCalls } from '../../../../lib/clients/claude/mod/calls.ts';
import { Conversation } from '../../../../lib/clients/claude/mod/conversation.ts';
import { NO_LIMITS } from '../../../../lib/clients/claude/mod/limits.ts';

const TYPE = 'agent-registry:baker';
const BAKER = { uid: 'u1', kind: 'agent', scope: 'user', id: 'baker', names: ['baker'], moved: 'hash' };

/** Calls a moved agent that the mod has registered. Returns the answer, and the types that the mod called by itself. */
async function callMoved(clientsAnswer) {
  const conversation = new Conversation();
  conversation.update({ items: [BAKER] }, conversation.loaded, NO_LIMITS);
  conversation.isChecked = true;
  conversation.hiding = 'listing';
  conversation.registered.set(BAKER.uid, { type: TYPE, name: 'baker', moved: BAKER.moved });

  const called = [];
  const engine = {
    plugin: { root: '/plugin' },
    session: { root: async () => '/project', id: async () => 'one' },
    settings: { read: async () => ({}) },
    process: { run: async () => ({ stdout: JSON.stringify({ uid: BAKER.uid, name: 'baker', spec: {} }) }) },
    agent: {
      register: async () => ({ agent: TYPE }),
      call: async ({ input }) => {
        called.push(input.subagent_type);
        return { result: 'bread' };
      },
    },
  };
  const hooks = {};
  hookCalls((_, matcher, hook) => Object.assign(hooks, { [matcher.tool]: hook }), conversation);
  const answer = await hooks.Agent(engine, { tool: 'Agent', subagent_type: 'baker' }, async () => clientsAnswer);
  return { answer, called };
}

test('a moved agent that was registered after the turn began runs from the store', async () => {
  const notFound = { isError: true, text: `Agent type '${TYPE}' not found. Available agents: Explore, Plan` };
  expect(await callMoved(notFound)).toEqual({ answer: { result: 'bread' }, called: [TYPE] });
});

test('a moved agent that fails is not run a second time', async () => {
  const failed = { isError: true, text: 'The oven is cold' };
  expect(await callMoved(failed)).toEqual({ answer: failed, called: [] });
});
