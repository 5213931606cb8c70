// The few things worth doing, each with its command.

import type { IndexedAgent } from '../../catalog/record.ts';
import { hostAdvice } from '../../clients/clients.ts';
import { HIDING_NOTES } from '../../conversation/figures.ts';
import { SMALL_CHARS } from '../../conversation/plan.ts';
import { canJudgeUse, findUnused } from '../../governance/disuse.ts';
import { bareName, isOnOffer } from '../../governance/duplicates.ts';
import { shellQuote } from '../../platform/shell.ts';
import { count, someOf } from '../../platform/text.ts';
import { DAY_MS } from '../../platform/time.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { countByKind } from '../../store/resolve/totals.ts';
import { belongsToProject } from '../../store/settings/name-lists.ts';
import { type Item, type Overview, rowTotals } from './overview.ts';

export interface Action {
  reason: string;
  command: string;
}

const MOST_ACTIONS = 5;
const MOST_PLUGINS = 3;
const MOST_NAMES = 3;
/** From this many, suggestions that were never taken, or uses of what is not described, are no chance. */
const OFTEN = 5;

const ours = (reason: string, ...words: string[]): Action => ({
  reason,
  command: ['agent-registry', ...words.map(shellQuote)].join(' '),
});

function repairs({ figures }: Overview, { header }: RegistryIndex): Action[] {
  const { listing, by_kind: kinds } = figures.savings;
  const isLarge = listing.bytes > SMALL_CHARS;
  return [
    figures.hiding === 'none' && ours(`${HIDING_NOTES.none}.`, 'doctor'),
    header.unregistered.bytes > 0 &&
      ours('Agents that are not registered stay listed, and are never suggested.', 'init'),
    isLarge &&
      kinds.skill.listing.bytes > 0 &&
      !header.settings.skills &&
      ours('Skills stay listed in full.', 'config', 'set', 'skills', 'true'),
  ].filter((action) => action !== false);
}

function idlePlugins({ groups, history }: Overview, unused: Set<IndexedAgent>): Action[] {
  const { first: since = 0, last = 0 } = history.periods.skill ?? {};
  const days = count(Math.round((last - since) / DAY_MS), 'day');
  return groups.flatMap(({ id, isPlugin, items }) => {
    const { uses, listing_tokens: tokens } = rowTotals(items);
    const records = items.flatMap(({ record }) => record ?? []);
    const [first] = records;
    if (!isPlugin || !first || uses > 0 || tokens === 0 || records.some(({ pinned }) => pinned)) return [];
    const isProven = records.some((record) => unused.has(record));
    // With weeks of history, one that is not proven unused is new, or already disabled.
    if (!isProven && canJudgeUse(history)) return [];
    const reason = isProven
      ? `${id}: no use in ${days} of history.`
      : `${id}: no use so far, but the history is short.`;
    if (!hostAdvice.hasOtherParts(first.internal.pluginRoot ?? ''))
      return { reason, command: hostAdvice.disablePlugin(id, belongsToProject(first)) };
    const pattern = first.id.replace(/:.*/, ':*');
    return records.some(isOnOffer) ? ours(`${reason} This keeps its hooks and servers.`, 'disable', pattern) : [];
  });
}

function steering(items: Item[]): Action[] {
  const idsOf = (test: (item: Item) => boolean): string[] =>
    items
      .filter((item) => item.record && isOnOffer(item.record) && test(item))
      .sort((a, b) => b.use.uses - a.use.uses || b.use.suggested - a.use.suggested)
      .slice(0, MOST_NAMES)
      .map(({ id }) => id);
  const ignored = idsOf(({ use, record }) => use.suggested >= OFTEN && use.uses === 0 && !record?.pinned);
  const hidden = idsOf(
    ({ use, figures }) => use.uses >= OFTEN && figures !== undefined && figures.show !== 'described',
  );
  return [
    hidden.length > 0 && ours('Often used, but not described.', 'pin', ...hidden),
    ignored.length > 0 && ours('Often suggested, and never used.', 'disable', ...ignored),
  ].filter((action) => action !== false);
}

function tidying(offered: IndexedAgent[], unused: IndexedAgent[]): Action[] {
  const byName = Map.groupBy(offered, (record) => `${record.kind} ${bareName(record).toLowerCase()}`);
  const shared = [...byName.values()].flatMap(([first, second]) => (first && second ? bareName(first) : []));
  const findings = [
    unused.length > 0 && `Unused for weeks: ${countByKind(unused)}.`,
    shared.length > 0 && `Several go by one name: ${someOf(shared, MOST_NAMES)}.`,
  ].filter(Boolean);
  return findings.length > 0 ? [ours(findings.join(' '), 'tidy')] : [];
}

export function actionsFor(overview: Overview, index: RegistryIndex, now: Date): Action[] {
  const offered = index.agents('all').filter(isOnOffer);
  const unused = findUnused(offered, overview.history, now);
  const first = repairs(overview, index);
  const last = [...steering(overview.items), ...tidying(offered, unused)];
  const room = Math.min(MOST_PLUGINS, Math.max(1, MOST_ACTIONS - first.length - last.length));
  return [...first, ...idlePlugins(overview, new Set(unused)).slice(0, room), ...last];
}
