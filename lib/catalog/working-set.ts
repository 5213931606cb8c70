// Chooses the agents and skills that keep their descriptions. It is pure, and the same for every client.
import { DAY_MS } from '../platform/time.ts';
import type { Kind } from './record.ts';

/** Why an item is in the working set. `room` means that it has no claim, but the set-up is small enough to afford it. */
export type Claim = 'pinned' | 'used' | 'situational' | 'model_only' | 'project' | 'new' | 'room';

export interface Candidate {
  kind: Kind;
  /** The characters that describing it takes. Asked only of those that get a turn. */
  chars(): number;
  pinned?: boolean;
  use?: { uses: number; usesHere: number; lastUsed?: number; lastUsedHere?: number };
  /** The chance that its description says when to act, and is not just about a subject. */
  situational?: number;
  /** The user cannot call it, so nothing but its description brings it up. */
  modelOnly?: boolean;
  isProjects?: boolean;
  /** When it was added or edited, if that was lately. Those that came together share a `batch`. */
  change?: { at: number; batch: string };
  /** From -1, for another stack than the project's, to 1. */
  stackFit?: number;
}

export interface Budget {
  /** Characters for the items that have a claim. */
  claims: number;
  /** While less than this is spent, the others are described too. */
  room: number;
}

export interface Standing<Item> {
  item: Item;
  /** Set if it is described. */
  claim?: Claim;
}

const HALF_LIFE_DAYS = { use: 30, change: 7 };
const WEIGHTS = { used: 1.6, new: 1.3, model_only: 1, project: 0.9 };
/** One use in this project counts as this many elsewhere. */
const HERE = 4;
/** The number of uses that earns half of the weight. */
const HALF_USES = 4;
/** Claude launches an agent on its own far less often than it loads a skill. */
const SITUATIONAL = { skill: { weight: 1, least: 0.1 }, agent: { weight: 0.6, least: 0.5 } };
/** A claim that more items than this share says less about each, and must not crowd out all the others. */
const FEW = 12;
const LEAST_SCORE = 0.02;
/** No entry is shorter, so a budget with less left is spent. */
const LEAST_CHARS = 40;

const fading = (age: number, halfLifeDays: number): number => 0.5 ** (Math.max(0, age) / DAY_MS / halfLifeDays);

function useScore({ use }: Candidate, now: number): number {
  if (!use) return 0;
  const lately = (time = now): number => fading(now - time, HALF_LIFE_DAYS.use);
  const part = (uses: number, last?: number): number => (uses / (uses + HALF_USES)) * lately(last);
  return Math.max(part(use.uses, use.lastUsed), part(use.usesHere * HERE, use.lastUsedHere));
}

/** For each value of `key`, the part of a claim that each of its items gets. */
function sharing(items: Candidate[], key: (item: Candidate) => unknown): (item: Candidate) => number {
  const groups = Map.groupBy(items, key);
  return (item) => (key(item) ? Math.min(1, FEW / (groups.get(key(item))?.length ?? 1)) : 0);
}

/** Returns how to weigh each of an item's claims. */
function claimsAmong(items: Candidate[], now: number): (item: Candidate) => [Claim, number][] {
  const project = sharing(items, ({ isProjects }) => isProjects);
  const modelOnly = sharing(items, (item) => item.modelOnly);
  const batch = sharing(items, ({ change }) => change?.batch);
  return (item) => {
    const { kind, situational = 0, change, stackFit = 0 } = item;
    const { weight, least } = SITUATIONAL[kind];
    const fit = Math.min(1, 1 + stackFit * 0.8);
    return [
      ['used', WEIGHTS.used * useScore(item, now)],
      ['new', WEIGHTS.new * batch(item) * fading(now - (change?.at ?? 0), HALF_LIFE_DAYS.change)],
      ['model_only', WEIGHTS.model_only * modelOnly(item) * fit],
      ['project', WEIGHTS.project * project(item)],
      ['situational', situational >= least ? weight * situational * fit : 0],
    ];
  };
}

/** Every item, the most deserving first. Pins are described outside the budget, and the rest while it lasts. */
export function chooseWorkingSet<Item extends Candidate>(items: Item[], budget: Budget, now: number): Standing<Item>[] {
  const claimsOf = claimsAmong(items, now);
  const scored = items.map((item) => {
    const claims = claimsOf(item);
    const total = claims.reduce((sum, [, score]) => sum + score, 0);
    const [best] = claims.reduce((a, b) => (b[1] > a[1] ? b : a));
    const claim: Claim = total >= LEAST_SCORE ? best : 'room';
    return { item, claim, score: total + (item.stackFit ?? 0) / 10 + (item.situational ?? 0) / 100 };
  });
  let spent = 0;
  return scored
    .sort((a, b) => b.score - a.score)
    .map(({ item, claim }): Standing<Item> => {
      if (item.pinned) return { item, claim: 'pinned' };
      const left = (claim === 'room' ? budget.room : Math.max(budget.claims, budget.room)) - spent;
      if (left < LEAST_CHARS || item.chars() > left) return { item };
      spent += item.chars();
      return { item, claim };
    });
}
