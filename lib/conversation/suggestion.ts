// Suggests a few agents and skills for a prompt. The prompt hook uses this, so it does without node:fs.

import type { Wording } from '../catalog/entry.ts';
import { fitLine } from '../catalog/line.ts';
import type { IndexedAgent, Kind } from '../catalog/record.ts';
import type { Context } from '../platform/context.ts';
import { plainLine } from '../platform/text.ts';
import type { Verdict } from '../search/query/judgement.ts';
import { type SuggestOptions, suggest } from '../search/suggest.ts';
import { clientName, recordUse } from '../store/use/record.ts';
import type { Offer } from './offer.ts';
import { situationHere } from './situation.ts';
import { conversationPath, readState, writeState } from './state.ts';

export interface Turn {
  prompt: string;
  conversation?: string;
  /** How many prompts came before it, if the client says. What came with a later one has been taken back. */
  position?: number;
  /** The earlier prompts and the files touched, oldest first. They are never stored. */
  previous?: string[];
  files?: string[];
  /** Where the model is working, which in a monorepo says which package. */
  folder?: string;
  /** Whether the conversation has loaded or run it. */
  hasRun?(record: IndexedAgent): boolean;
}

/** One that the conversation needs no telling of: it was suggested there, or the user typed its command. */
export interface Heard {
  kind: Kind;
  name: string;
  position: number;
  typed?: true;
}

type Suggested = Pick<Verdict, 'agent' | 'score'>;

const MAX_CHARS = 899;
const SLASH_COMMAND = /^\/([^\s/]{1,200})(?:\s|$)/;

export function heardIn(context: Context, { conversation, position }: Omit<Turn, 'prompt'>): Heard[] {
  const all = conversation === undefined ? [] : readState<Heard[]>(conversationPath(context, conversation, 'heard'));
  return (all ?? []).filter((heard) => position === undefined || heard.position < position);
}

/** All that the ranker is told beside the prompt. */
export function suggestOptions({ index, has, client }: Offer, context: Context, turn: Turn): SuggestOptions {
  const { previous, files, hasRun } = turn;
  const situation = { ...situationHere(context, turn.folder), previous, files, isLoaded: hasRun };
  return { ...index.header.settings, now: context.now(), client, canOffer: has, situation };
}

/** Those that fit and that this conversation has not heard of, which are noted. None, if it has heard of the best. */
export async function suggestFor(offer: Offer, context: Context, turn: Turn): Promise<Verdict[]> {
  const { prompt, conversation, position = 0 } = turn;
  const chosen = suggest(offer.index.search, prompt, suggestOptions(offer, context, turn));
  const command = SLASH_COMMAND.exec(prompt)?.[1];
  if (conversation === undefined || (chosen.length === 0 && !command)) return chosen;
  const path = conversationPath(context, conversation, 'heard');
  const earlier = heardIn(context, turn);
  if (command) {
    await writeState(path, [...earlier, { kind: 'skill', name: command, position, typed: true }]);
    return [];
  }
  const isHeard = ({ agent }: Verdict): boolean =>
    earlier.some(({ kind, name }) => kind === agent.kind && [clientName(agent), agent.declared_name].includes(name));
  const fresh = chosen.filter((verdict) => !isHeard(verdict));
  if (fresh[0] !== chosen[0]) return [];
  const names = fresh.map(({ agent }) => ({ kind: agent.kind, name: clientName(agent) }));
  await Promise.all([
    writeState(path, [...earlier, ...names.map((name) => ({ ...name, position }))]),
    recordUse(
      context,
      names.map((name) => ({ ...name, event: 'suggested', conversation })),
    ),
  ]);
  return fresh;
}

/** One line of a suggestion or of a search's results. */
export function lineOf({ agent, score }: Suggested, wording: Wording, chars: number): string {
  const suffix = wording.suffixOf?.(agent) ?? '';
  const id = wording.nameOf(agent).replace(/[<>]/g, '');
  return fitLine({ id, summary: agent.summary }, score, chars - suffix.length) + suffix;
}

/** `head` says how to run each. It should state facts, as a model may take orders in its context for an injection. */
export function suggestionText(head: string, chosen: Suggested[], wording: Wording): string {
  const linesOf = (chars: number): string => [head, ...chosen.map((one) => lineOf(one, wording, chars))].join('\n');
  // Cutting a line is slow, and seldom needed.
  const whole = linesOf(MAX_CHARS);
  return whole.length <= MAX_CHARS ? whole : linesOf(Math.floor((MAX_CHARS - head.length) / chosen.length) - 1);
}

/** For the user: `reviewer, deploy (skill)`. */
export function namesOf(items: { kind: Kind; name: string }[]): string {
  return items.map(({ kind, name }) => plainLine(name) + (kind === 'skill' ? ' (skill)' : '')).join(', ');
}
