// Joins the figures of the listings with the record of use, for `stats` and the wizard's last screen.
import type { IndexedAgent, Kind } from '../../catalog/record.ts';
import { CLIENTS } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { clientSetups } from '../../clients/setups.ts';
import {
  currentFigures,
  type HostFigures,
  type ItemFigures,
  measuredFigures,
  type Savings,
} from '../../conversation/figures.ts';
import { collectionOf } from '../../governance/duplicates.ts';
import type { Context } from '../../platform/context.ts';
import { compareText, plainLine } from '../../platform/text.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { sum } from '../../store/resolve/totals.ts';
import { type Use, useOfRecord } from '../../store/use/record.ts';
import type { Updated } from '../../store/use/update.ts';

/** One agent or skill. It has a record if the index knows its file, and figures if the client lists it. */
export interface Item {
  id: string;
  kind: Kind;
  record?: IndexedAgent;
  figures?: ItemFigures;
  use: Use;
}

/** A plugin, as `name@marketplace`, or a collection. */
export interface Group {
  id: string;
  isPlugin: boolean;
  items: Item[];
}

export interface Overview {
  figures: HostFigures;
  history: Updated;
  items: Item[];
  /** The costliest first. */
  groups: Group[];
  /** The other clients that load us. They have figures once a conversation has shortened their listing. */
  clients: { id: string; title: string; savings?: Savings }[];
  /** False where only other clients load us. The items' figures are then those of the first that has any. */
  servesHost: boolean;
}

export interface RowTotals {
  agents: number;
  skills: number;
  /** What their entries take of each request without us. */
  listing_tokens: number;
  described: number;
  uses: number;
  last_used: string | null;
}

export function rowTotals(items: Item[]): RowTotals {
  const last = items.reduce((time, { use }) => Math.max(time, use.lastUsed ?? 0), 0);
  // The agents that are not registered stand as one item with no name, until a conversation has listed them.
  const named = items.filter(({ id }) => id);
  return {
    agents: named.filter(({ kind }) => kind === 'agent').length,
    skills: named.filter(({ kind }) => kind === 'skill').length,
    listing_tokens: sum(items, ({ figures }) => figures?.native.token_estimate ?? 0),
    described: named.filter(({ figures }) => figures?.show === 'described').length,
    uses: sum(items, ({ use }) => use.uses),
    last_used: last > 0 ? new Date(last).toISOString() : null,
  };
}

function groupOf({ record }: Item): string {
  if (!record) return 'not registered';
  if (record.scope === 'package') return 'bundled';
  return record.scope === 'plugin' ? plainLine(record.source.replace(/#\w+$/, '')) : collectionOf(record);
}

function groupsOf(items: Item[]): Group[] {
  const groups = [...Map.groupBy(items, groupOf)].map(([name, members]) => {
    const { listing_tokens: tokens } = rowTotals(members);
    return {
      id: name.replace(/^plugin:/, ''),
      isPlugin: members[0]?.record?.scope === 'plugin',
      items: members,
      tokens,
    };
  });
  return groups.sort((a, b) => b.tokens - a.tokens || compareText(a.id, b.id));
}

export function overviewOf(index: RegistryIndex, context: Context, history: Updated): Overview {
  const { use, baseBytes } = history;
  const served = clientSetups().flatMap(({ name, setup }) => (setup.isInstalled(context) ? name : []));
  const clients = served
    .filter((id) => id !== host.id)
    .map((id) => ({
      id,
      title: CLIENTS.find((client) => client.id === id)?.title ?? id,
      ...measuredFigures(index, context, id),
    }));
  const servesHost = served.includes(host.id) || served.length === 0;
  const figures = currentFigures(index, context, { use, baseBytes });
  if (!servesHost) figures.items = clients.find(({ items }) => items)?.items ?? [];
  const listed = new Map(figures.items.map((item) => [item.record, item]));
  const items: Item[] = [
    ...index.agents('all').map((record) => ({
      id: record.id,
      kind: record.kind,
      record,
      figures: listed.get(record),
      use: useOfRecord(use, record),
    })),
    ...figures.items
      .filter(({ record }) => !record)
      .map((item) => ({ id: plainLine(item.name), kind: item.kind, figures: item, use: use(item.kind, item.name) })),
  ];
  return { figures, history, items, groups: groupsOf(items), clients, servesHost };
}
