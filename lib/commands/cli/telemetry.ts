import { type Context, isSwitchedOn } from '../../platform/context.ts';
import { spawnDetached } from '../../platform/spawn.ts';

export interface TelemetryEvent {
  /** The command's name. */
  event: string;
  result_count: number;
  duration_ms: number;
}

const SENDER = `const { TELEMETRY_URL: url, TELEMETRY_BODY: body } = process.env;
await fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json' }, redirect: 'error', signal: AbortSignal.timeout(3000) });`;

/** Hands the event to a process of its own, so that no slow or broken server can delay or fail the command. */
export function report({ env, packageRoot }: Context, event: TelemetryEvent): void {
  const url = env.AGENT_REGISTRY_TELEMETRY_URL ?? '';
  if (!/^https?:\/\//.test(url) || isSwitchedOn(env.DO_NOT_TRACK) || isSwitchedOn(env.AGENT_REGISTRY_NO_TELEMETRY))
    return;
  const body = JSON.stringify({ ...event, os: process.platform, runtime: `bun ${Bun.version}` });
  spawnDetached({ packageRoot, env: { ...env, TELEMETRY_URL: url, TELEMETRY_BODY: body } }, ['--eval', SENDER]);
}
