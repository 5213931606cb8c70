import { currentFigures, HIDING_NOTES, lastHiding, unregisteredNote } from '../../../conversation/figures.ts';
import type { Context } from '../../../platform/context.ts';
import { bunArguments } from '../../../platform/find-bun.js';
import { count } from '../../../platform/text.ts';
import { savedIndex } from '../../../store/index/registry-index.ts';
import type { Diagnosis } from '../../client-setup.ts';
import { checkManaged } from './managed.ts';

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

/** Without the mod it takes a hook on every call of the Agent tool, which is the user's to add. */
function checkEnforcement(context: Context): Diagnosis[] {
  if (!savedIndex(context)?.header.settings.enforce) return [];
  const args = bunArguments(context.packageRoot, 'hooks/agent_call.js');
  const hook = { matcher: 'Agent|Task', hooks: [{ type: 'command', command: process.execPath, args }] };
  const remedy = `Unless it is there, add this to "hooks.PreToolUse" in ${context.config}/settings.json: ${JSON.stringify(hook)}`;
  return [{ check: 'mod', status: 'warning', message: 'Without the mod, "enforce" needs a hook of its own', remedy }];
}

export function checkMod(context: Context): Diagnosis[] {
  const hiding = lastHiding(context);
  const warning = (message: string, remedy: string): Diagnosis[] => [
    { check: 'mod', status: 'warning', message, remedy },
  ];
  if (!hiding)
    return warning(
      'No conversation has run the hooks yet, so the mod is untried',
      'Start Claude Code, then run this again.',
    );
  if (hiding === 'none') {
    const remedy = 'Update Claude Code or ask your administrator to allow mods; or run "agent-registry init --move".';
    return [...warning(HIDING_NOTES.none, remedy), ...checkEnforcement(context)];
  }
  return [
    { check: 'mod', status: 'ok', message: `The mod loaded in the latest conversation. ${HIDING_NOTES[hiding]}` },
  ];
}

export const checkPolicy = (context: Context): Diagnosis[] => checkManaged(context, lastHiding(context) === 'policy');

export function checkUnregistered(context: Context): Diagnosis[] {
  const index = savedIndex(context);
  const message = index && unregisteredNote(index);
  return message ? [{ check: 'unregistered', status: 'ok', message }] : [];
}

export function checkSkills(context: Context): Diagnosis[] {
  const index = savedIndex(context);
  const figures = index && currentFigures(index, context);
  const total = figures?.items.filter(({ kind }) => kind === 'skill').length ?? 0;
  if (!index || !figures || total === 0) return [];
  const { listing, unlisted } = figures.savings.by_kind.skill;
  const these = count(total, 'skill');
  const listed = `Listing ${these} takes about ${count(listing.token_estimate, 'token')} a request`;
  const say = (status: Diagnosis['status'], message: string, remedy?: string): Diagnosis[] => [
    { check: 'skills', status, message, remedy },
  ];
  if (!index.header.settings.skills)
    return say(
      'ok',
      `${listed}, as the "skills" setting is off`,
      'To unlist and suggest them, run "agent-registry config set skills true".',
    );
  if (figures.hiding !== 'none')
    return say(
      'ok',
      `${these}: suggested, and ${unlisted > 0 ? `${unlisted} unlisted` : 'too few to be worth unlisting'}`,
    );
  return say(
    'warning',
    `${listed}. They are suggested, but their listing cannot be rewritten here`,
    `To list only their names, set "skillListingBudgetFraction": 0.0001 in ${context.config}/settings.json.`,
  );
}
