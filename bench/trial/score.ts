import fs from 'node:fs';
import { z } from 'zod';
import type { Home } from './homes.ts';
import type { Told } from './record.ts';

/** One reader's calls in each turn, such as `Skill:commit`. */
export type Answers = string[][];

export interface Load {
  /** Counted from 1, as in a pack. */
  turn: number;
  skill: string;
}

export function readAnswers(path: string, turnCount: number): Answers {
  const turns = Array.from({ length: turnCount }, (_, at) => String(at + 1));
  try {
    const calls = z.record(z.enum(turns), z.array(z.string())).parse(JSON.parse(fs.readFileSync(path, 'utf8')));
    return turns.map((turn) => calls[turn] ?? []);
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    throw new Error(`${path} must be a JSON object with a list of calls for each of ${turnCount} messages:\n${cause}`);
  }
}

export const hasLoad = (answers: Answers, { turn, skill }: Load): boolean =>
  answers[turn - 1]?.some((call) => call.replace(/\s/g, '') === `Skill:${skill}`) ?? false;

/** The loads that all these readers made. Only the home's skills count, as the client's own are never hidden. */
export function agreedLoads(readers: Answers[], skills: string[]): Load[] {
  const possible = (readers[0] ?? []).flatMap((_, at) => skills.map((skill) => ({ turn: at + 1, skill })));
  return possible.filter((load) => readers.every((answers) => hasLoad(answers, load)));
}

/** The names that have a description, in a listing (`- name: text`) or a suggestion (`- name (0.80): text`). */
export const describedIn = (text: string): string[] =>
  [...text.matchAll(/^- (\S+)(?: \([^)]*\))?: \S/gm)].map(([, name]) => name as string);

/** Counts the turns with a load, and those in which at least one of its skills is described. */
export function describedTurns(turns: Home['turns'], told: Told): { all: number; listing: number; either: number } {
  const listed = describedIn(told.listings);
  const counts = { all: 0, listing: 0, either: 0 };
  for (const [at, { loads = [] }] of turns.entries()) {
    const described = [...listed, ...describedIn(told.turns[at]?.added ?? '')];
    if (loads.length > 0) counts.all++;
    if (loads.some((skill) => listed.includes(skill))) counts.listing++;
    if (loads.some((skill) => described.includes(skill))) counts.either++;
  }
  return counts;
}
