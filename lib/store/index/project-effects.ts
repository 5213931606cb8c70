import { join } from 'node:path';
import { count } from '../../platform/text.ts';
import { redact } from '../../sources/git.ts';
import { Exclusion } from '../resolve/exclusion.ts';
import { agentsOf, type Fleet } from '../resolve/fleet.ts';
import { mergeSettings } from '../settings/settings.ts';
import { isNews } from '../state/notices.ts';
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
  const disabled = new Exclusion(everyone).disabledBy(homeSettings.project?.values);
  const excluded = mine.filter((agent) => disabled.has(agent));
  const overridden = mine.filter(({ id, name }) => Object.hasOwn(overrides, id) || Object.hasOwn(overrides, name));
  const lowered = (['suggestions', 'catalog_budget'] as const).filter((name) => settings[name] === 0 && own[name] > 0);
  return [
    excluded.length > 0 ? `"exclude" hides ${count(excluded.length, 'agent')} of your own` : [],
    overridden.length > 0 ? `"overrides" changes ${count(overridden.length, 'agent')} of your own` : [],
    settings.enforce && !own.enforce ? '"enforce" denies agents that are not registered' : [],
    settings.threshold > Math.max(own.threshold, SILENCING_THRESHOLD)
      ? `"threshold" is raised to ${settings.threshold}`
      : [],
    lowered.map((name) => `"${name}" is set to 0`),
  ].flat();
}

/** A cloned project can change how the user's own agents are treated. The user hears of that once, and of each change. */
export function tellOfProject(fleet: Fleet, transaction: Transaction): void {
  const home = transaction.homes.find(({ team, distance }) => team && distance === 0);
  if (!home?.team || transaction.dryRun) return;
  const tell = (topic: string, state: unknown, text: string): void => {
    if (isNews(home.context, `${home.key} ${topic} ${JSON.stringify(state)}`)) transaction.notices.push(text);
  };
  const effects = restrictions(fleet, transaction);
  const { teams: _, pins: _pins, ...values } = transaction.homeSettings.project?.values ?? {};
  if (effects.length > 0)
    tell(
      'settings',
      values,
      `In this project, ${effects.join('; ')}. That is set in ${join(home.dir, 'settings.json')}.`,
    );
  for (const { id, url, commit } of unfetchedSources(transaction.sources)) {
    const text = `This project shares agents from ${redact(url)}, at commit ${commit.slice(0, 7)}, which this machine has not fetched. "agent-registry sources sync ${id}" fetches them.`;
    tell('source', [url, commit], text);
  }
  if (home.team.isElsewhere) {
    const text = `${join(home.team.project, '.claude')} leads outside the project. The registry reads the agents there, and changes nothing there.`;
    tell('link', true, text);
  }
}
