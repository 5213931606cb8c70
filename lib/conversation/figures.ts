// The one set of figures behind `stats`, `tidy`, the wizard and the start line.
import { type Cost, costOf, difference, isStored, lineCost, NO_COST, nativeCost, totalOf } from '../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../catalog/record.ts';
import { host, hostListing } from '../clients/host.ts';
import type { Context } from '../platform/context.ts';
import { count } from '../platform/text.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import type { UseLookup } from '../store/use/record.ts';
import { type Hiding, readLatest, readMeasured } from './measured.ts';
import { needsSearch, type Plan, type Planned, type Planning, planListing, type Reason, type Show } from './plan.ts';

export interface ItemFigures {
  kind: Kind;
  name: string;
  record?: IndexedAgent;
  /** Its entry without us, and with us. */
  native: Cost;
  sent: Cost;
  show: Show;
  reason?: Reason;
}

export interface KindSavings {
  /** How many have no description in the listing. */
  unlisted: number;
  listing: Cost;
  still_listed: Cost;
}

/** For each request. Only listing text counts, as a body was never sent. Tokens are estimated from the text. */
export interface Savings {
  /** What the client lists of the user's agents and skills without us. */
  listing: Cost;
  /** What it still lists of them. */
  still_listed: Cost;
  /** Our own skill's entry, and the search tool. */
  skill: Cost;
  /** The names that stand in for the rest. */
  catalog: Cost;
  net_saving: Cost;
  by_kind: Record<Kind, KindSavings>;
}

export interface Figures {
  savings: Savings;
  /** The user's agents and skills that the client lists. */
  items: ItemFigures[];
}

export interface HostFigures extends Figures {
  /** That of the latest conversation. Until there is one, the figures assume `listing`. */
  hiding?: Hiding;
  /** They rest on the listing that the client made here, for this model, and not on what the index expects. */
  isMeasured: boolean;
  model?: string;
  /** A conversation's first request. The client's own part of it is in part a typical figure. */
  request: { without: Cost; with: Cost };
  /** A full suggestion, which stays for the rest of its conversation. */
  suggestion: Cost;
}

export const REASONS: Record<Reason, string> = {
  pinned: 'pinned',
  used: 'you use it',
  situational: 'it says when to act',
  model_only: 'only the model can start it',
  project: 'it belongs to this project',
  new: 'newly added or edited',
  room: 'there is room for it',
  small: 'the set-up is small',
  no_search: 'the model has no way to search',
  built_in: 'built in',
  unregistered: 'it is not registered',
  skills_off: 'the setting "skills" is off',
};

const LEFT_ALONE: Reason[] = ['small', 'no_search', 'unregistered', 'skills_off'];
const SUGGESTION = costOf(' '.repeat(800));

function itemOf({ entry, text, show, reason }: Planned): ItemFigures {
  const { kind, name, record } = entry;
  // An entry that the index expects has only the brief description, which is all that the working set would send.
  const isCut = entry.native && reason && reason !== 'pinned' && !LEFT_ALONE.includes(reason);
  const isAsNative = text === entry.text && !isStored(entry) && !isCut;
  const native = nativeCost(entry);
  return { kind, name, record, native, sent: isAsNative ? native : lineCost(text), show, reason };
}

/** `own` is what we add where nothing is hidden. */
export function figuresOf(plan: Plan, { search }: Planning, own = NO_COST): Figures {
  const items = plan.items.filter(({ entry }) => !entry.builtIn).map(itemOf);
  const ofKind = (kind: Kind): KindSavings => {
    const group = items.filter((item) => item.kind === kind);
    return {
      unlisted: group.filter(
        ({ show, sent, native }) => show !== 'described' && (sent.bytes === 0 || sent.bytes < native.bytes),
      ).length,
      listing: totalOf(group.map(({ native }) => native)),
      still_listed: totalOf(group.map(({ sent }) => sent)),
    };
  };
  const by_kind = { agent: ofKind('agent'), skill: ofKind('skill') };
  const listing = totalOf([by_kind.agent.listing, by_kind.skill.listing]);
  const still_listed = totalOf([by_kind.agent.still_listed, by_kind.skill.still_listed]);
  const skill = search && needsSearch(plan) ? search.cost : own;
  const catalog = totalOf(Object.values(plan.names).map((text) => lineCost(text && `\n${text}`)));
  const net_saving = difference(listing, totalOf([still_listed, skill, catalog]));
  return { items, savings: { listing, still_listed, skill, catalog, net_saving, by_kind } };
}

/** The figures of any client, from its latest conversation in this project. */
export function measuredFigures(index: RegistryIndex, context: Context, client: string): Figures | undefined {
  const measured = readMeasured(index, context, client);
  return (
    measured && figuresOf(planListing(measured.entries, index.header, context, measured.options), measured.options)
  );
}

export const lastHiding = (context: Context): Hiding | undefined => readLatest(context)?.hiding;

/** What the host's next conversation here will be sent, with the settings and the record of use as they are now. */
export function currentFigures(
  index: RegistryIndex,
  context: Context,
  { baseBytes, ...more }: { use?: UseLookup; baseBytes?: number } = {},
): HostFigures {
  const { hiding, skillRoom } = readLatest(context) ?? {};
  const saved = hiding === 'none' ? undefined : readMeasured(index, context, host.id);
  const measured = saved?.isOutdated ? undefined : saved;
  const entries = measured?.entries ?? hostListing.expected(index.agents('all'), index.header, skillRoom);
  const options = { ...(measured?.options ?? hostListing.options), ...more };
  const plan =
    hiding === 'none'
      ? { items: entries.map(asListed), names: { agent: '', skill: '' } }
      : planListing(entries, index.header, context, options);
  const { items, savings } = figuresOf(plan, options, hiding && hiding !== 'listing' ? hostListing.own : NO_COST);
  const without = totalOf([hostListing.rest(baseBytes), savings.listing]);
  const request = { without, with: difference(without, savings.net_saving) };
  const isMeasured = measured !== undefined && hiding === 'listing';
  return { items, savings, hiding, isMeasured, model: measured?.model, request, suggestion: SUGGESTION };
}

/** Where nothing of ours runs inside the client, only a generated file is short. */
function asListed(entry: Planned['entry']): Planned {
  const isShort = entry.text !== entry.before + entry.description + entry.after;
  return { entry, text: entry.text, ...(isShort ? { show: 'named' } : { show: 'described', reason: 'no_search' }) };
}

/** What is hidden, and what that saves. Undefined when nothing is saved. */
export function savingsLine({ items, savings }: Figures): string | undefined {
  const { by_kind: kinds, net_saving: net } = savings;
  const hidden = Object.entries(kinds).flatMap(([kind, { unlisted }]) => (unlisted > 0 ? count(unlisted, kind) : []));
  if (net.token_estimate <= 0) return undefined;
  const saving = `saving about ${count(net.token_estimate, 'token')} a request`;
  const described = items.filter(({ show }) => show === 'described').length;
  return hidden.length > 0
    ? `${hidden.join(' and ')} unlisted and ${described} described, ${saving}.`
    : `The listings are shortened, ${saving}.`;
}

export const HIDING_NOTES: Record<Hiding, string> = {
  listing: `The mod shortens ${host.title}'s listings`,
  policy: "Under your organisation's policy the mod withholds your agents, and takes the descriptions off your skills",
  none: 'The mod did not load in the latest conversation, so copied agents and skills stay listed',
};

/** Tells of agents that stay listed because they are not registered, as in a project that was cloned after the install. */
export function unregisteredNote({ header: { unregistered } }: RegistryIndex): string | undefined {
  if (unregistered.bytes === 0) return undefined;
  const cost = count(unregistered.token_estimate, 'token');
  return `Agents that are not registered take about ${cost} a request here; "agent-registry init" unlists them.`;
}

/** The host warns above 15,000 tokens of agents' descriptions, and counts all that it has loaded. */
export function warningNote({ items, savings }: Figures): string | undefined {
  const loaded = items.filter((item) => item.kind === 'agent' && !isStored(item));
  if (totalOf(loaded.map(({ native }) => native)).token_estimate < 17_500 || savings.by_kind.agent.unlisted === 0)
    return;
  return `${host.title}'s warning about agent descriptions, and /context, still count the hidden ones.`;
}
