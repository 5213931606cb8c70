// Turns the requests of one run into values that two runs can be compared by.
import { type ApiRequest, SEARCH_TOOL } from '../../support/mock-api.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { TOPICS } from './scenario.ts';

/** What one agent, the main one or a subagent, was given. */
interface Loop {
  /** The label in its system prompt, or 'built-in'. */
  agent: string;
  system: string;
  tools: string[];
  /** The model of each request, repeats left out. */
  models: string[];
  effort?: string | number;
  /** The lines of its messages that hold a TEXT_ mark: tasks, skills, memory, reports. */
  texts: string[];
  results: string[];
}

/** All that must be the same with and without Agent Registry. */
export interface Behaviour {
  main?: Loop;
  /** In the order of their labels, since parallel ones start in any order. */
  subagents: (Loop & { requests: number })[];
  /** The agents and skills whose names the main conversation is told at its start. */
  named: string[];
  /** Those that the user's `@` mention asked for. */
  mentioned: string[];
  /** The lines that the user's hooks logged. */
  hooks: string[];
  /** What the client said when it exited with a failure. */
  failures: string[];
}

const distinct = <T>(items: T[]): T[] => [...new Set(items)];
const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1]);
const isSuggestion = (line: string): boolean => /^- \S+ \([01]\.\d\d\): /.test(line);
const linesOf = (requests: ApiRequest[]): string[] => distinct(requests.flatMap(({ text }) => text.split('\n')));

/** Takes out what differs between any two runs. */
function steady(text: string, w: Sandbox): string {
  return text
    .replaceAll(w.root, '')
    .replaceAll(w.root.replace(/\W/g, '-'), '')
    .replace(/^x-anthropic-billing-header.*\n/, '')
    .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\ba[0-9a-f]{16}\b|\bwf_[\w-]+|(?<=Task ID: )\w+/g, 'ID')
    .replace(/^\[Subagent hand-back\].*\n/m, '')
    .replace(/(?<=duration_ms\W+)\d+/g, 'N')
    .replace(/(?<=Resuming agent |"ref":")\w+/g, 'ID');
}

/** The list of agents that ends this error is in the order of their files, and under a policy lacks the withheld ones. */
const withoutAgents = (result: string): string => result.replace(/(?<=^ERROR .*Available agents:).*/s, '');

const labelOf = (requests: ApiRequest[]): string =>
  /BODY_([\w-]+)/.exec(requests.at(-1)?.system ?? '')?.[1] ?? 'built-in';

function loopOf(requests: ApiRequest[], w: Sandbox): Loop {
  const last = requests[requests.length - 1];
  // Each request repeats the results before it, until the conversation is cleared, compacted or restarted.
  const results = requests.flatMap(({ results }, n) => {
    const before = requests[n - 1]?.results ?? [];
    return before.every((result, at) => result === results[at]) ? results.slice(before.length) : results;
  });
  return {
    agent: labelOf(requests),
    system: steady(last.system, w),
    tools: last.tools.filter((name) => name !== SEARCH_TOOL && name !== 'DeferredToolPlaceholder').sort(),
    models: distinct(requests.map(({ model }) => model)),
    effort: last.effort,
    texts: distinct(linesOf(requests).flatMap((line) => (line.includes('TEXT_') ? [steady(line, w).trim()] : []))),
    results: results.map((result) => steady(withoutAgents(result), w)),
  };
}

export const namesIn = (text: string): string[] => Object.keys(TOPICS).filter((name) => text.includes(name));

/** The main conversation's requests. One with no tools is the client's housekeeping. */
export const mainRequests = (requests: ApiRequest[]): ApiRequest[] =>
  requests.filter(({ subagent, tools }) => !subagent && tools.length > 0);

/** Each subagent's requests, in the order of their labels. */
function subagentRequests(requests: ApiRequest[]): ApiRequest[][] {
  const byAgent = Map.groupBy(
    requests.filter(({ subagent }) => subagent),
    ({ subagent }) => subagent,
  );
  return [...byAgent.values()].sort((a, b) => labelOf(a).localeCompare(labelOf(b)));
}

export function behaviourOf(requests: ApiRequest[], failures: string[], w: Sandbox): Behaviour {
  const main = mainRequests(requests);
  return {
    main: main.length > 0 ? loopOf(main, w) : undefined,
    subagents: subagentRequests(requests).map((own) => ({ ...loopOf(own, w), requests: own.length })),
    named: namesIn(main[0]?.text ?? ''),
    mentioned: captures(linesOf(main).join('\n'), /desire to invoke the agent "(.*?)"/g),
    hooks: w.exists('~/hooks.log') ? w.read('~/hooks.log').trim().split('\n').sort() : [],
    failures: failures.map((text) => steady(text, w)),
  };
}

export interface Listed {
  canSearch: boolean;
  /** The labels of the descriptions that were sent in a listing. */
  labels: string[];
}

/** For the main conversation, and then for each subagent. */
export function listedIn(requests: ApiRequest[]): Listed[] {
  return [mainRequests(requests), ...subagentRequests(requests)].map((loop) => {
    const searching = loop.filter(({ tools }) => tools.includes(SEARCH_TOOL));
    const lines = linesOf(searching.length > 0 ? searching : loop).filter((line) => !isSuggestion(line));
    return { canSearch: searching.length > 0, labels: distinct(captures(lines.join('\n'), /LISTED_([\w-]+)/g)).sort() };
  });
}

export const suggestedIn = (requests: ApiRequest[]): string[] => namesIn(linesOf(requests).filter(isSuggestion).join());
