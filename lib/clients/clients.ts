import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import { claude } from './claude/client.ts';
import type { Client } from './client.ts';
import { codex } from './codex/client.ts';
import { copilot } from './copilot/client.ts';
import { cursor } from './cursor/client.ts';
import { gemini } from './gemini/client.ts';
import { kiro } from './kiro/client.ts';
import { openClaw } from './openclaw/client.ts';
import { openCode } from './opencode/client.ts';
import { pi } from './pi/client.ts';

export { claudeAdvice as hostAdvice } from './claude/advice.ts';
export { claudeFiles as hostFiles } from './claude/client.ts';

/** The host comes first, so a skill that several clients load keeps the name that the host gives it. */
export const CLIENTS: Client[] = [claude, copilot, openCode, gemini, cursor, codex, kiro, openClaw, pi];

export const AGENT_FORMATS = CLIENTS.flatMap(({ agents }) => agents?.format ?? []);

/** The sources of agents at well-known places, whether or not they exist. */
export function discoverSources(context: Context, scope: 'user' | 'project', fingerprint: Fingerprint): Upstream[] {
  return CLIENTS.flatMap(({ agents }) => agents?.sources(context, scope, fingerprint) ?? []);
}

/** The format of the client in whose agents folder a file lies. Of several such folders the nearest decides. */
export function formatOfFolder(path: string): string | undefined {
  const folders = path.split(/[\\/]/).slice(0, -1);
  const ends = folders.map((folder, at) => `${folders[at - 1]}/${folder}`).reverse();
  const owners = ends.map((end) => CLIENTS.find(({ agents }) => agents?.folders.includes(end)));
  return owners.find(Boolean)?.agents?.format;
}
