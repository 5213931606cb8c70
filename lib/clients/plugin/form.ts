import type { Wording } from '../../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../../catalog/record.ts';
import type { Plan } from '../../conversation/plan.ts';
import { suggestionText } from '../../conversation/suggestion.ts';
import { plainLine } from '../../platform/text.ts';
import type { Verdict } from '../../search/query/judgement.ts';
import type { ListItem } from './protocol.ts';

/** How to speak to the model of a client that has a plugin. */
export interface Form extends Pick<Wording, 'runs' | 'headings'> {
  id: string;
  /** The line above a suggestion. */
  intro(chosen: IndexedAgent[], nameOf: Wording['nameOf']): string;
  /** The client has no tool for skills, so the model must be told which file to read. */
  needsPaths: boolean;
  /** The index's records of the client's own agents, by the names that it gives them. */
  agents?(records: IndexedAgent[]): Map<string, IndexedAgent>;
  /** What stands in for the entries of a kind that are not described. */
  names(kind: Kind, plan: Plan, named: ListItem[]): string;
}

export const pathSuffix = (path = ''): string => ` (${path.includes('\n') ? plainLine(path) : path})`;

const MAX_CHARS = 899;
const LEAST_LINE_CHARS = 120;

/** A path cannot be cut, so where they are long, fewer are suggested. */
export function suggestionWithin(head: string, chosen: Verdict[], wording: Wording): string {
  const longest = Math.max(...chosen.map(({ agent }) => wording.suffixOf?.(agent).length ?? 0));
  const most = Math.floor((MAX_CHARS - head.length) / (longest + LEAST_LINE_CHARS));
  return suggestionText(head, chosen.slice(0, Math.max(1, most)), wording);
}
