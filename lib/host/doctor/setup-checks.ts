import type { Context } from '../../platform/context.ts';
import { lastStart } from '../hooks/conversation.ts';
import type { Diagnosis } from './diagnosis.ts';

const FIRST_WITH_MODS = '2.1.287';
const CLIENT_TIMEOUT_MS = 10_000;

export function checkClient(context: Context): Diagnosis[] {
  const claude = Bun.which('claude', { PATH: context.env.PATH });
  const said = claude
    ? Bun.spawnSync([claude, '--version'], { env: context.env, timeout: CLIENT_TIMEOUT_MS }).stdout.toString()
    : '';
  const version = /\d+\.\d+\.\d+/.exec(said)?.[0];
  if (!version)
    return [
      {
        check: 'client',
        status: 'warning',
        message: 'No "claude" is on PATH, so its version is unknown',
        remedy: `See that yours is ${FIRST_WITH_MODS} or later.`,
      },
    ];
  if (Bun.semver.order(version, FIRST_WITH_MODS) >= 0)
    return [{ check: 'client', status: 'ok', message: `Claude Code ${version}` }];
  const message = `Claude Code ${version} has no mods, so copied agents stay listed`;
  return [
    {
      check: 'client',
      status: 'warning',
      message,
      remedy: 'Run "claude update", or save the context with "agent-registry init --move".',
    },
  ];
}

export function checkMod(context: Context): Diagnosis[] {
  const start = lastStart(context);
  if (start?.mod) return [{ check: 'mod', status: 'ok', message: 'The mod loaded in the latest conversation' }];
  if (!start)
    return [
      {
        check: 'mod',
        status: 'warning',
        message: 'No conversation has run the hooks yet, so the mod is untried',
        remedy: 'Start Claude Code, then run this again.',
      },
    ];
  const message = 'The mod did not load in the latest conversation, so copied agents stay listed';
  return [
    {
      check: 'mod',
      status: 'warning',
      message,
      remedy: 'Update Claude Code or ask your administrator to allow mods; or run "agent-registry init --move".',
    },
  ];
}
