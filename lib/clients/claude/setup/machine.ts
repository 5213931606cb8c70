import fs from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../../../governance/probe.ts';
import { confine } from '../../../platform/boundary.ts';
import type { Context } from '../../../platform/context.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { activePlugins } from '../places/plugins.ts';
import { claudeState } from '../places/settings.ts';

/** A name from an agent file is only ever looked up. It cannot be a path, an option or a pattern. */
const PLAIN_NAME = /^\w[\w.@+:-]*$/;
const SERVICE_TIMEOUT_MS = 3000;

function inProject(context: Context, path: string): string[] {
  try {
    return context.project ? [confine(join(context.project, path), context.project)] : [];
  } catch {
    return [];
  }
}

function mcpServers(context: Context): string[] {
  const own = claudeState(context);
  const files = [
    ...inProject(context, '.mcp.json'),
    ...activePlugins(context).map(({ path }) => join(path, '.mcp.json')),
  ];
  const configs = [
    own,
    asObject(asObject(own.projects)[context.project ?? context.cwd]),
    ...files.map((path) => readObject(path)),
  ];
  return configs.flatMap((config) => Object.keys(asObject(config.mcpServers)));
}

function hasSkill(context: Context, name: string): boolean {
  const [skill = '', plugin] = name.split(':').reverse();
  const plugins = activePlugins(context).filter(({ id }) => !plugin || id.startsWith(`${plugin}@`));
  const roots = [
    ...(plugin ? [] : [context.config, ...inProject(context, '.claude')]),
    ...plugins.map(({ path }) => path),
  ];
  return PLAIN_NAME.test(skill) && roots.some((root) => fs.existsSync(join(root, 'skills', skill, 'SKILL.md')));
}

function isServiceActive(context: Context, name: string): boolean | undefined {
  const ask = (program: string, ...args: string[]): string | undefined => {
    const path = Bun.which(program, { PATH: context.env.PATH });
    if (!path) return undefined;
    const { success, stdout } = Bun.spawnSync([path, ...args], {
      env: context.env,
      stderr: 'ignore',
      timeout: SERVICE_TIMEOUT_MS,
    });
    return stdout.toString().trim() || (success ? 'active' : '');
  };
  const states = [ask('systemctl', 'is-active', '--', name), ask('systemctl', '--user', 'is-active', '--', name)];
  if (states.includes('active')) return true;
  if (states.some((state) => state && /^[a-z-]+$/.test(state))) return false;
  const job = ask('launchctl', 'list', name);
  return job === undefined ? undefined : job.includes('"PID"');
}

/** Looks things up on this machine. It opens no connection, and the only program it runs is the service manager's. */
export function thisMachine(context: Context): Machine {
  const answers = new Map<string, boolean | undefined>();
  const lookUp: Machine = (kind, name) => {
    if (kind === 'env') return Boolean(context.env[name.replace(/=.*/, '')]);
    if (kind === 'mcp_server') return mcpServers(context).includes(name);
    if (!PLAIN_NAME.test(name)) return false;
    if (kind === 'command') return Bun.which(name, { PATH: context.env.PATH }) !== null;
    return kind === 'skill' ? hasSkill(context, name) : isServiceActive(context, name);
  };
  return (kind, name) => {
    if (!answers.has(`${kind} ${name}`)) answers.set(`${kind} ${name}`, lookUp(kind, name));
    return answers.get(`${kind} ${name}`);
  };
}
