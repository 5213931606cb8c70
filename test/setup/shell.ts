import { expect } from 'bun:test';
import fs from 'node:fs';
import { relative } from 'node:path';
import { ask } from '../support/client.ts';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import { callAgent } from '../support/mock-api.ts';
import { ROOT } from '../support/world.ts';

/** npm and Node, with how they reach their registry and nothing else of the machine's. */
export function withNpm(w) {
  for (const program of ['npm', 'node'].filter((name) => !w.exists(`../tools/${name}`)))
    w.link(`../tools/${program}`, fs.realpathSync(Bun.which(program)));
  const reach = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(registry|cafile)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  );
  return {
    ...Object.fromEntries(reach),
    PATH: `${w.at('../tools')}:/usr/bin:/bin`,
    npm_config_update_notifier: 'false',
  };
}

/** The project's files with no dependencies, as a clone or a skill manager has them. */
export function bareCopy(target) {
  const left = ['node_modules', '.git', 'test', 'bench', 'scripts', 'dist'];
  fs.cpSync(ROOT, target, { recursive: true, filter: (path) => !left.includes(relative(ROOT, path)) });
  return target;
}

export async function sh(w, script, env) {
  const outcome = await w.spawn(['bash', '-ec', script], { env });
  if (outcome.status !== 0) throw new Error(`${script}: ${outcome.err}`);
  return outcome.out;
}

export const GIT = 'git -c user.name=t -c user.email=t@example.com';

/** Sends the real client a prompt, and adds what it said of plugins and hooks. */
export async function talk(w, prompt, options = {}) {
  const args = ['--output-format', 'stream-json', '--verbose', '--include-hook-events'];
  const turn = await ask(w, prompt, { ...options, args });
  const events = turn.out
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {
    ...turn,
    pluginErrors: events.find(({ subtype }) => subtype === 'init').plugin_errors ?? [],
    failedHooks: events.filter(({ outcome }) => outcome === 'error').map(({ hook_event }) => hook_event),
    logs: events.filter(({ subtype }) => subtype === 'ui_log').map(({ text }) => text),
  };
}

/** How many of the descriptions from `addManyAgents` a request holds. */
export const described = ({ raw }) => raw.split('It studies how the').length - 1;

export async function expectMainJob(w) {
  const { first, subagents, failedHooks } = await talk(w, TERRAFORM_PROMPT, {
    main: [callAgent('terraform-engineer')],
  });
  expect(failedHooks).toEqual([]);
  expect(first.raw).toMatch(/- terraform-engineer \(\d/);
  expect(subagents[0].system).toContain('You are terraform-engineer.');
}

/** The one message that an incomplete copy gives, having checked that prompts go through. Returns its command. */
export async function expectOneRemedy(w, options) {
  const { out, first } = await talk(w, TERRAFORM_PROMPT, options);
  expect(first.raw).toContain('Helm charts');
  return /To complete the set-up, run: (.*? --here)/.exec(out)[1];
}
