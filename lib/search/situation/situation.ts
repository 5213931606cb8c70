import type { IndexedAgent } from '../../catalog/record.ts';
import type { Stack } from './stack.ts';
import { type Technology, technologyOf, technologyOfFile } from './technologies.ts';

/** How often this user has run an item, in all and in this project, and what came of suggesting it. */
export interface UseCounts {
  uses: number;
  usesHere: number;
  suggested: number;
  taken: number;
}

/** What is known beside the prompt. Any of it may be missing. */
export interface Situation {
  stack?: Stack;
  /** The conversation's earlier prompts, oldest first. */
  previous?: string[];
  /** The paths of the files that it has touched, oldest first. */
  files?: string[];
  /** Whether the conversation has loaded or run it already. */
  isLoaded?(record: IndexedAgent): boolean;
  useOf?(record: IndexedAgent): UseCounts | undefined;
}

const EARLIER_PROMPTS = 2;
const EARLIER_CHARS = 200;
const RECENT_FILES = 8;

/** The openings of the last few prompts. */
export function earlierText({ previous = [] }: Situation): string {
  return previous
    .slice(-EARLIER_PROMPTS)
    .map((prompt) => prompt.slice(0, EARLIER_CHARS))
    .join('\n');
}

function withAll(stack: Stack, technologies: (Technology | undefined)[], share: number): Stack {
  const all = { ...stack };
  for (const one of technologies) {
    if (one) all[one.name] = Math.max(all[one.name] ?? 0, share);
    if (one?.language) all[one.language] = Math.max(all[one.language] ?? 0, share);
  }
  return all;
}

/** What the conversation is working with: the project, the files lately touched, and what earlier prompts named. */
export function stackAround({ stack = {}, files = [] }: Situation, earlier: string[]): Stack {
  const touched = withAll(stack, files.slice(-RECENT_FILES).map(technologyOfFile), 0.7);
  return withAll(touched, earlier.map(technologyOf), 0.3);
}

/** A prompt adds what it names. Where it names a language from outside the project, that project no longer counts. */
export function stackFor(
  around: Stack,
  all: string[],
  files: string[],
): { named: Stack; all: Stack; isOverruled: boolean } {
  const named = [...all.map(technologyOf), ...files.map(technologyOfFile)];
  return {
    named: withAll({}, named, 1),
    all: withAll(around, named, 1),
    isOverruled: named.some((one) => one?.language && !around[one.language]),
  };
}

/** Whether the conversation has it already, by the caller's word or because the user ran it as a slash command. */
export function isAtHand(record: IndexedAgent, { isLoaded, previous = [] }: Situation): boolean {
  const command = `/${record.id}`;
  const runs = (prompt: string): boolean => prompt.startsWith(command) && !prompt.charAt(command.length).trim();
  return isLoaded?.(record) === true || (record.kind === 'skill' && previous.some(runs));
}

/** A use elsewhere counts as this much of one in this project. */
const ELSEWHERE = 0.3;
const MOST_HABIT = 1.2;

/** What use adds to an item's relevance: enough to settle a close call, and never to make a match. */
export function habitOf(counts?: UseCounts): number {
  const uses = counts ? counts.usesHere + ELSEWHERE * (counts.uses - counts.usesHere) : 0;
  return Math.min(MOST_HABIT, 0.4 * Math.log1p(Math.max(0, uses)));
}

/** An item starts to fade after this many suggestions that came to nothing, and is silent after that many. */
const IGNORED = { fades: 2, silent: 8 };

/** The share of its score that an item keeps: under a half once it has been suggested again and again in vain. */
export function welcomeOf(counts?: UseCounts): number {
  const ignored = counts ? counts.suggested / (1 + counts.uses + 2 * counts.taken) : 0;
  return 1 - 0.55 * Math.min(1, Math.max(0, ignored - IGNORED.fades) / (IGNORED.silent - IGNORED.fades));
}
