import { afterEach, beforeEach, expect, test } from 'bun:test';
import { join } from 'node:path';
import { until } from '../support/until.ts';
import { ROOT, useWorlds } from '../support/world.ts';

const world = useWorlds();
let server = null;
let received = [];

beforeEach(() => {
  received = [];
  server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    async fetch(request) {
      const event = { ...(await request.json()) };
      received.push({ event, signal: request.signal });
      // It never answers, so a command that waited for it would have to give up first.
      return new Promise(() => {});
    },
  });
});
afterEach(() => void server.stop(true));

const on = () => ({ AGENT_REGISTRY_TELEMETRY: '1', AGENT_REGISTRY_TELEMETRY_URL: server.url.href });
const run = (w, args, env) => w.spawn([join(ROOT, 'bin/agent-registry'), ...args], { env });

async function firstEvent() {
  await until('the event arrives', () => received.length > 0);
  return received[0];
}

test('it sends counts and versions, no text of the user, and the command does not wait', async () => {
  expect((await run(world(), ['search', 'debug secretword', '--top', '1'], on())).status).toBe(0);
  const { event, signal } = await firstEvent();
  expect(signal.aborted).toBe(false);
  expect(event).toEqual({
    event: 'search',
    result_count: 1,
    duration_ms: expect.any(Number),
    os: process.platform,
    runtime: `bun ${Bun.version}`,
  });
});

test('it is off by default, and either opt-out wins', async () => {
  const w = world();
  for (const env of [
    { AGENT_REGISTRY_TELEMETRY: undefined },
    { DO_NOT_TRACK: '1' },
    { AGENT_REGISTRY_NO_TELEMETRY: '1' },
  ]) {
    await run(w, ['search', 'debug'], { ...on(), ...env });
  }
  await run(w, ['list'], on());
  await firstEvent();
  expect(received.map(({ event }) => event.event)).toEqual(['list']);
});

test('a server that is down fails nothing', async () => {
  const env = on();
  await server.stop(true);
  expect(await run(world(), ['list', '-s'], env)).toMatchObject({ status: 0, err: '' });
});
