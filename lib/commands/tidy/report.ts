import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import { HISTORY_WEEKS } from '../../governance/disuse.ts';
import { bareName, collectionOf, type DuplicateSet, LIKENESSES, type Likeness } from '../../governance/duplicates.ts';
import type { Step } from '../../governance/tidy-plan.ts';
import { shellQuote } from '../../platform/shell.ts';
import { count, someOf } from '../../platform/text.ts';
import { countByKind } from '../../store/resolve/totals.ts';
import { did } from '../cli/change.ts';
import type { Terminal } from '../cli/command.ts';
import { atMost, bold, day, dim, figure, fit, wrap } from '../cli/style.ts';
import { type Findings, spares } from './findings.ts';

const ROWS = 12;
/** Past this many names, the command that undoes a run is too long to copy from a screen. */
const MOST_UNDO_NAMES = 100;

const LIKENESS_TITLES: Record<Likeness, string> = {
  same_content: 'Same content',
  same_name: 'Same name',
  similar: 'Similar descriptions',
};

export const SHORT_HISTORY = `the history of conversations covers less than ${HISTORY_WEEKS} weeks`;

export const labelOf = ({ id, kind }: IndexedAgent): string => (kind === 'skill' ? `${id} (skill)` : id);

export function setTitle({ likeness, members: [first] }: DuplicateSet): string {
  const title = LIKENESS_TITLES[likeness];
  return first && likeness === 'same_name' ? `${title}: ${labelOf({ ...first, id: bareName(first) })}` : title;
}

export function findingsJson({ sets, unused, usageSince, uses, tokens }: Findings): object {
  const item = (agent: IndexedAgent) => ({
    id: agent.id,
    kind: agent.kind,
    collection: collectionOf(agent),
    path: agent.path,
    listing_token_estimate: tokens([agent]),
    used: uses(agent),
  });
  const setsOf = (wanted: DuplicateSet[]) =>
    wanted.map(({ likeness, members }) => ({ reason: likeness, members: members.map(item) }));
  return {
    duplicates: setsOf(sets.filter(({ likeness }) => likeness !== 'similar')),
    near_duplicates: setsOf(sets.filter(({ likeness }) => likeness === 'similar')),
    unused: unused.map(item),
    usage_since: usageSince?.toISOString() ?? null,
  };
}

function rowOf({ members }: DuplicateSet): string {
  const byCollection = [...Map.groupBy(members, collectionOf)];
  return someOf(byCollection.map(([collection, group]) => `[${collection}] ${someOf(group.map(labelOf), 3)}`));
}

/** A heading with its cost, and a row for each finding below it. */
function sections({ sets, unused, usageSince, tokens }: Findings): { heading: string; rows: string[] }[] {
  const cost = (agents: IndexedAgent[]): string => `${figure(tokens(agents))} tokens`;
  const duplicates = LIKENESSES.flatMap((likeness) => {
    const alike = sets.filter((set) => set.likeness === likeness);
    const heading = `${LIKENESS_TITLES[likeness]}: ${count(alike.length, 'set')}, with ${countByKind(spares(alike))} to spare (${cost(spares(alike))})`;
    return alike.length > 0 ? { heading, rows: alike.map(rowOf) } : [];
  });
  if (!usageSince) return [...duplicates, { heading: `Unused: not known, as ${SHORT_HISTORY}`, rows: [] }];
  if (unused.length === 0) return duplicates;
  const heading = `Not used since ${day(usageSince.getTime())}: ${countByKind(unused)} (${cost(unused)})`;
  return [...duplicates, { heading, rows: unused.map((agent) => `${labelOf(agent)} (${cost([agent])})`) }];
}

export const COST_NOTE = `Tokens are estimates of what ${host.title} would list with each request, without the registry. Of the files that share a name it lists one.`;

export const headings = (findings: Findings): string[] => sections(findings).map(({ heading }) => heading);

export function findingsLines(findings: Findings, terminal: Terminal): string[] {
  if (findings.agents.length === 0) return ['Nothing is registered yet. "agent-registry init" does that.'];
  const lines = sections(findings).flatMap(({ heading, rows }) => [
    ...wrap(heading, 0, terminal).map(bold),
    ...atMost(
      rows.map((row) => `  ${fit(row, 2, terminal)}`),
      ROWS,
    ),
  ]);
  if (findings.sets.length === 0) lines.unshift(`No duplicates among ${countByKind(findings.agents)}.`);
  const advice =
    'To choose, run "agent-registry tidy" on a terminal, or add --prefer, --keep, --keep-first or --unused.';
  const hasAny = findings.sets.length > 0 || (findings.usageSince && findings.unused.length > 0);
  return hasAny ? [...lines, '', ...[COST_NOTE, advice].flatMap((note) => wrap(note, 0, terminal).map(dim))] : lines;
}

export function undoCommand(steps: Step[], isProject: boolean): string {
  const ids = new Set(steps.map(({ agent }) => shellQuote(agent.id)));
  return ['agent-registry enable', ...(isProject ? ['--project'] : []), ...ids].join(' ');
}

export function undoLine(steps: Step[], isProject: boolean): string {
  if (steps.length <= MOST_UNDO_NAMES) return `To undo it: ${undoCommand(steps, isProject)}`;
  return `To undo it: agent-registry enable${isProject ? ' --project' : ''} NAME, or '*' for all that is disabled.`;
}

export function stepLines(steps: Step[], dryRun: boolean): string[] {
  if (steps.length === 0) return ['These choices leave nothing to disable.'];
  const agents = steps.map(({ agent }) => agent);
  const rows = [...Map.groupBy(steps, ({ kept }) => kept)].map(([kept, group]) => {
    const names = someOf(group.map(({ agent }) => labelOf(agent)));
    return kept ? `  ${names} (keeping ${kept.id})` : `  ${names} (unused)`;
  });
  const isRenamed = ({ agent, kept }: Step): boolean =>
    agent.id === bareName(agent) && kept?.id.endsWith(`:${agent.id}`) === true;
  const example = steps.find(isRenamed);
  return [
    `${did(dryRun, 'Disabled', 'disable')} ${countByKind(agents)}. No file is changed or deleted.`,
    ...atMost(rows, ROWS),
    ...(example
      ? [
          `The model is offered what you kept under its full id, such as ${example.kept?.id}. A call to plain "${example.agent.id}" still runs the disabled one.`,
        ]
      : []),
  ];
}

export function cannotRunNote({ path }: IndexedAgent): string {
  return `${host.title} never runs the skill ${path}, as another has its name. Rename one of the two to use it.`;
}
