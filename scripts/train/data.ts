import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAgent } from '../../lib/clients/parse.ts';
import type { LabelledPrompt } from '../../lib/search/evaluate.ts';
import { stackOf } from '../../lib/search/situation/stack.ts';
import type { SearchDocument } from '../../lib/search/types.ts';

/** Every repository of turns, and every author, is in one fold. A fold is read by what was learnt from the others. */
export const FOLDS = [0, 1, 2, 3];

export interface Case extends LabelledPrompt {
  fold: number;
  /** The search that a model would write for it. */
  need?: string;
  /** `unsure` turns are trained on, and never counted. */
  label?: 'task' | 'unsure' | 'none';
  /** Where a real turn was typed. */
  repo?: string;
  /** The person's turn before. */
  previous?: string | null;
  /** A written example that reads as a turn in the middle of a conversation. */
  isMidway?: boolean;
  /** For a near miss, the names that are wrong. */
  not?: string[];
}

/** Whether no specialist is wanted. A task that no agent of the collection is for still has a `need`. */
export const isNone = ({ expect, need }: Case): boolean => expect.length === 0 && !need;
export const isTask = ({ expect, label }: Case): boolean => expect.length > 0 && label !== 'unsure';

export interface LabelledSet {
  name: string;
  fold: number;
  agents: SearchDocument[];
  cases: Case[];
  nearMisses: Case[];
}

export interface Data {
  /** Public agents without prompts, by repository. */
  collections: Map<string, SearchDocument[]>;
  /** Collections with their authors' labels. */
  sets: LabelledSet[];
  moreSets: LabelledSet[];
  /** Model-written prompts for one-line agents, and for the Chinese and the Japanese collection. */
  writtenSets: LabelledSet[];
  /** The next three are labelled with the names of these agents. */
  voltagent: SearchDocument[];
  turns: Case[];
  written: Case[];
}

/** What nothing is learnt from, and no choice is made by. */
export type HeldOut = Pick<Data, 'sets' | 'moreSets' | 'turns'>;

/** Every agent below a folder, in path order. */
export function readAgents(folder: string): SearchDocument[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
  return paths.sort().flatMap((path) => {
    const result = parseAgent(readFileSync(join(folder, path)), path);
    if (!result.ok) return [];
    const { name, purpose, examples, body } = result.agent;
    return [{ name, description: purpose, examples, body }];
  });
}

function readLines<Row>(path: string): Row[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  return lines.map((line) => JSON.parse(line));
}

function readCases(path: string, foldOf: (row: Partial<Case>, at: number) => number): Case[] {
  return readLines<Case>(path).map((row, at) => ({ ...row, expect: row.expect ?? [], fold: foldOf(row, at) }));
}

const inTurn = (_: unknown, at: number): number => at % FOLDS.length;

/** "orchestkit" and "orchestkit-agents" have one author. */
const authorOf = (name: string): string => name.replace(/-agents$/, '');

function readSets(folder: string): LabelledSet[] {
  const names = readdirSync(folder).sort();
  const authors = [...new Set(names.map(authorOf))];
  return names.map((name) => {
    const fold = inTurn(name, authors.indexOf(authorOf(name)));
    const cases = (file: string): Case[] => readCases(join(folder, name, file), () => fold);
    const agents = readAgents(join(folder, name, 'agents'));
    return { name, fold, agents, cases: cases('queries.jsonl'), nearMisses: cases('near-misses.jsonl') };
  });
}

const EXAMPLES = join(import.meta.dir, 'examples');

function readWrittenSets(collections: Data['collections']): LabelledSet[] {
  const rows = readLines<SearchDocument & { prompts: string[] }>(join(EXAMPLES, 'one-line-agents.jsonl'));
  const cjk = readCases(join(EXAMPLES, 'cjk-collections.jsonl'), () => 0);
  const registries = {
    'one-liners': rows.map(({ name, description, body }) => ({ name, description, examples: '', body })),
    chinese: collections.get('e06-agency-agents-zh') ?? [],
    japanese: collections.get('shinpr-ai-coding-project-boilerplate') ?? [],
  };
  const all = [...cjk, ...rows.flatMap(({ name, prompts }) => prompts.map((prompt) => ({ prompt, expect: [name] })))];
  return Object.entries(registries).map(([name, agents], fold) => {
    const own = all.filter(({ expect }) => agents.some((agent) => expect.includes(agent.name)));
    return { name, fold, agents, cases: own.map((one) => ({ ...one, fold })), nearMisses: [] };
  });
}

/** The third of these names whose SHA-256 is lowest: a rule that takes no look at the data. */
function setAside(names: string[]): string[] {
  const hash = (name: string): string => Bun.SHA256.hash(name, 'hex');
  const all = [...new Set(names)].sort((a, b) => (hash(a) < hash(b) ? -1 : 1));
  return all.slice(0, Math.floor(all.length / 3));
}

/** It is the one set whose prompts paraphrase, and it has one author, so it is held out whole. */
const HELD_OUT_SET = 'toole';

type Projects = Record<string, { manifests: string[]; dependencies: string[]; extensions: Record<string, number> }>;

function readTurns(folder: string): { turns: Case[]; heldOut: Case[] } {
  const projects: Projects = JSON.parse(readFileSync(join(folder, 'turns/projects.json'), 'utf8'));
  const files = ['turns/turns.jsonl', 'turns/more-turns.jsonl', 'sets/voltagent/real-turns.jsonl'];
  const all = files.flatMap((file) => readCases(join(folder, file), () => 0));
  const aside = setAside(Object.keys(projects));
  const isAside = ({ repo = '' }: Case): boolean => aside.includes(repo);
  const ownerOf = ({ repo = '' }: Case): string => repo.slice(0, repo.indexOf('/'));
  // Dealt out by size, so that the folds come out alike.
  const owners = [
    ...Map.groupBy(
      all.filter((one) => !isAside(one)),
      ownerOf,
    ),
  ]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([owner]) => owner);
  const stacks = new Map(
    Object.entries(projects).map(([repo, { manifests, dependencies, extensions }]) => {
      const files = Object.entries(extensions).flatMap(([ending, count]) => Array(count).fill(`file${ending}`));
      return [repo, stackOf([...manifests, ...files], dependencies)];
    }),
  );
  const placed = all.map((one) => ({
    ...one,
    fold: inTurn(one, Math.max(0, owners.indexOf(ownerOf(one)))),
    situation: { stack: stacks.get(one.repo ?? ''), previous: one.previous ? [one.previous] : [] },
  }));
  return { turns: placed.filter((one) => !isAside(one)), heldOut: placed.filter(isAside) };
}

export function readData(folder: string): { data: Data; heldOut: HeldOut } {
  const names = readdirSync(join(folder, 'agents')).sort();
  const collections = new Map(names.map((name) => [name, readAgents(join(folder, 'agents', name))]));
  const [sets, moreSets] = [readSets(join(folder, 'sets')), readSets(join(folder, 'more-sets'))];
  const aside = [HELD_OUT_SET, ...setAside(moreSets.map(({ name }) => authorOf(name)))];
  const isAside = ({ name }: LabelledSet): boolean => aside.includes(authorOf(name));
  const { turns, heldOut } = readTurns(folder);
  const writtenFiles = readdirSync(EXAMPLES).filter((file) => /^(tasks|none|languages)/.test(file));
  const data = {
    collections,
    sets: sets.filter((set) => !isAside(set)),
    moreSets: moreSets.filter((set) => !isAside(set)),
    writtenSets: readWrittenSets(collections),
    voltagent: sets.find(({ name }) => name === 'voltagent')?.agents ?? [],
    turns,
    written: [
      ...writtenFiles.sort().flatMap((file) => readCases(join(EXAMPLES, file), inTurn)),
      ...readCases(join(EXAMPLES, 'conversation.jsonl'), inTurn).map((one) => ({ ...one, isMidway: true })),
    ],
  };
  return { data, heldOut: { sets: sets.filter(isAside), moreSets: moreSets.filter(isAside), turns: heldOut } };
}

/** What may be learnt from when a fold is to be judged. */
export function withoutFold(data: Data, left: number): Data {
  const rest = <Item extends { fold: number }>(items: Item[]): Item[] => items.filter(({ fold }) => fold !== left);
  const { sets, moreSets, writtenSets, turns, written } = data;
  return {
    ...data,
    sets: rest(sets),
    moreSets: rest(moreSets),
    writtenSets: rest(writtenSets),
    turns: rest(turns),
    written: rest(written),
  };
}
