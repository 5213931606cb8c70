import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAgent } from '../../lib/agent/parse.ts';
import type { LabelledPrompt } from '../../lib/search/evaluate.ts';
import type { SearchDocument } from '../../lib/search/types.ts';

export const DEFAULT_DATA = join(import.meta.dir, '../../../shared/data');

export interface Case extends LabelledPrompt {
  /** Where a real turn was typed. */
  repo?: string;
}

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

export function readCases(path: string): Case[] {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line) as Case);
}

export interface LabelledSet {
  name: string;
  agents: SearchDocument[];
  cases: Case[];
}

export interface Data {
  /** The agents of each public collection, by folder name. */
  collections: Map<string, SearchDocument[]>;
  /** The five sets with their authors' labels, VoltAgent's first. */
  sets: LabelledSet[];
  /** These three are put to VoltAgent's agents. */
  firstSentences: Case[];
  realTurns: Case[];
  written: Case[];
}

const SETS = ['voltagent', 'compound', 'addyosmani', 'dotnet', 'toole'];

function writtenLines(file: string): string[] {
  const lines = readFileSync(join(import.meta.dir, file), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('#'));
}

/** Reads a file of lines "name,name | prompt". A line with no names needs no agent. */
function readWritten(file: string): Case[] {
  return writtenLines(file).map((line) => {
    const [prompt = '', names] = line.split(' | ').reverse();
    return { prompt, expect: names?.split(',') ?? [] };
  });
}

export function readData(folder: string): Data {
  const collections = readdirSync(join(folder, 'agents')).sort();
  return {
    collections: new Map(collections.map((name) => [name, readAgents(join(folder, 'agents', name))])),
    sets: SETS.map((name) => ({
      name,
      agents: readAgents(join(folder, 'sets', name, 'agents')),
      cases: readCases(join(folder, 'sets', name, 'queries.jsonl')),
    })),
    firstSentences: readCases(join(folder, 'sets/voltagent/first-sentences.jsonl')),
    realTurns: readCases(join(folder, 'sets/voltagent/real-turns.jsonl')),
    written: [...readWritten('written-tasks.txt'), ...readWritten('written-chatter.txt')],
  };
}

/** The one-line agents, and two prompts for each. */
export function readOneLiners(): LabelledSet {
  const rows = writtenLines('written-agents.txt').map((line) => line.split(' | '));
  return {
    name: 'one-liners',
    agents: rows.map(([name = '', description = '', body = '']) => ({ name, description, examples: '', body })),
    cases: rows.flatMap(([name = '', , , ...prompts]) => prompts.map((prompt) => ({ prompt, expect: [name] }))),
  };
}

/** The Chinese and the Japanese collection, each with the written tasks that are meant for it. */
export function cjkSets(data: Data): LabelledSet[] {
  const tasks = readWritten('written-cjk.txt');
  const folders = { chinese: 'e06-agency-agents-zh', japanese: 'shinpr-ai-coding-project-boilerplate' };
  return Object.entries(folders).map(([name, folder]) => {
    const agents = data.collections.get(folder) ?? [];
    return { name, agents, cases: tasks.filter(({ expect }) => agents.some((agent) => expect.includes(agent.name))) };
  });
}
