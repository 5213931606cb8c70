import { dirname, join } from 'node:path';
import { redact } from '../../platform/git.ts';
import { digest } from '../../platform/paths.ts';
import { Exclusion } from '../resolve/exclusion.ts';
import { agentsOf, type Fleet } from '../resolve/fleet.ts';
import { countByKind } from '../resolve/totals.ts';
import { mergeSettings } from '../settings/settings.ts';
import type { News } from '../state/notices.ts';
import { unfetchedSources } from '../sync/source-state.ts';
import type { Transaction } from '../transaction.ts';

/** Above this score hardly anything is suggested. A lower threshold is ordinary tuning. */
const SILENCING_THRESHOLD = 0.9;

/** What the project's settings take from the user, in words. */
function restrictions({ members, skills }: Fleet, { homeSettings, settings }: Transaction): string[] {
  if (Object.keys(homeSettings.project?.values ?? {}).length === 0) return [];
  const own = mergeSettings({ user: homeSettings.user });
  const { overrides = {} } = homeSettings.project?.values ?? {};
  const everyone = agentsOf([...members, ...skills]);
  const mine = everyone.filter(({ scope }) => scope === 'user' || scope === 'plugin');
  const disabled = new Exclusion(everyone, settings).disabledBy(homeSettings.project?.values);
  const excluded = mine.filter((agent) => disabled.has(agent));
  const overridden = mine.filter(({ id, name }) => Object.hasOwn(overrides, id) || Object.hasOwn(overrides, name));
  const switchedOff = (['suggestions', 'skills', 'start_line', 'suggestion_note'] as const).filter(
    (name) => own[name] && !settings[name],
  );
  return [
    excluded.length > 0 ? `"exclude" hides ${countByKind(excluded)} of your own` : [],
    overridden.length > 0 ? `"overrides" changes ${countByKind(overridden)} of your own` : [],
    settings.enforce && !own.enforce ? '"enforce" denies agents that are not registered' : [],
    settings.threshold > Math.max(own.threshold, SILENCING_THRESHOLD)
      ? `"threshold" is raised to ${settings.threshold}`
      : [],
    switchedOff.map((name) => `"${name}" is set to ${settings[name]}`),
  ].flat();
}

/** Repeated until it is fetched, since meanwhile the agents of another commit run in their place. */
export function outdatedSources({ sources }: Transaction): string[] {
  return sources.flatMap(({ team }) => {
    if (!team?.mirroredCommit || team.mirroredCommit === team.source.commit) return [];
    const { id, commit } = team.source;
    return `The project records the source "${id}" at commit ${commit.slice(0, 7)}, but its agents here are those of ${team.mirroredCommit.slice(0, 7)}. "agent-registry sources sync ${id}" fetches the recorded ones.`;
  });
}

/** What the user should know of a project that someone else may have set up. */
export function projectNews(fleet: Fleet, transaction: Transaction): News[] {
  const home = transaction.homes.find(({ team, distance }) => team && distance === 0);
  if (!home?.team) return [];
  const news: News[] = [];
  /** It is told again when `state` changes. */
  const add = (state: unknown[], text: string): number =>
    news.push({ id: digest(JSON.stringify([home.key, ...state])), text });
  const effects = restrictions(fleet, transaction);
  const { teams: _, pins: _pins, ...values } = transaction.homeSettings.project?.values ?? {};
  if (effects.length > 0)
    add(
      [values, effects.length],
      `In this project, ${effects.join('; ')}. That is set in ${join(home.dir, 'settings.json')}.`,
    );
  for (const { id, url, commit } of unfetchedSources(transaction.sources.filter(({ team }) => !team?.mirroredCommit))) {
    add(
      [url, commit],
      `This project shares agents from ${redact(url)}, at commit ${commit.slice(0, 7)}, which this machine has not fetched. "agent-registry sources sync ${id}" fetches them.`,
    );
  }
  if (home.team.isElsewhere) {
    add(
      ['link'],
      `${dirname(home.dir)} leads outside the project. The registry reads the agents there, and changes nothing there.`,
    );
  }
  return news;
}
