import { host } from '../../clients/host.ts';
import { HIDING_NOTES, REASONS, warningNote } from '../../conversation/figures.ts';
import { count, someOf } from '../../platform/text.ts';
import { sum } from '../../store/resolve/totals.ts';
import type { Terminal } from '../cli/command.ts';
import { bold, cyan, day, dim, figure, pad, table, wrap } from '../cli/style.ts';
import type { Action } from './actions.ts';
import { type Group, type Item, type Overview, rowTotals } from './overview.ts';

type Width = Pick<Terminal, 'columns'>;

const BAR = 52;
/** What stands beside a bar. */
const BAR_FRAME = 28;
/** Collections past this many rows share one. Every plugin has its own, since people decide by plugin. */
const MOST_COLLECTIONS = 8;
const MOST_NAMES = 4;

function headline({ figures: { savings, request, items } }: Overview): string {
  const saved = savings.net_saving.token_estimate;
  const share = Math.round((100 * saved) / request.without.token_estimate);
  if (saved > 0) return `A first request is about ${count(saved, 'token')} smaller (${share}%)`;
  if (saved < 0) return `A first request is about ${count(-saved, 'token')} larger`;
  const isSmall = items.every(({ reason }) => reason === 'small' || reason === 'pinned');
  return `${isSmall ? 'Your set-up is small, so requests' : 'Requests'} are left as they are`;
}

function chart(overview: Overview, width: Width): string[] {
  const { request, savings, isMeasured, hiding, model } = overview.figures;
  const [without, withUs] = [request.without.token_estimate, request.with.token_estimate];
  const own = without - savings.listing.token_estimate;
  const room = Math.max(8, Math.min(BAR, (width.columns ?? 80) - BAR_FRAME));
  const cells = (tokens: number): number => Math.ceil((tokens / Math.max(without, withUs)) * room);
  const bar = (label: string, tokens: number): string => {
    const [rest, all] = [cells(own), cells(tokens)];
    return `  ${pad(label, 11)}${pad(dim('░'.repeat(rest)) + cyan('█'.repeat(all - rest)), room)} ${figure(tokens).padStart(7)} tokens`;
  };
  const notes = [
    `█ agents and skills: ${figure(without - own)} → ${figure(withUs - own)}   ░ the rest of the request`,
    isMeasured
      ? `From the listings of the latest conversation${model ? `, with ${model}` : ''}.`
      : `Estimated from your files, until a conversation of ${host.title} runs here.`,
    hiding === 'policy' && `${HIDING_NOTES.policy}.`,
    warningNote(overview.figures),
  ];
  return [
    ...wrap(headline(overview), 0, width).map(bold),
    bar('Without us', without),
    bar('With us', withUs),
    ...notes.flatMap((note) => (note ? wrap(note, 2, width).map(dim) : [])),
  ];
}

function clientLines({ clients }: Overview, width: Width): string[] {
  return clients.flatMap(({ title, savings }) => {
    const text = savings
      ? `${title}: listings of ${count(savings.listing.token_estimate, 'token')}, saving about ${figure(savings.net_saving.token_estimate)} a request.`
      : `${title}: set up; none of its listings has been shortened here.`;
    return wrap(text, 0, width);
  });
}

function groupTable({ groups, items }: Overview, width: Width): string[] {
  const collections = groups.filter(({ isPlugin }) => !isPlugin);
  const rest = new Set<Group>(collections.length > MOST_COLLECTIONS ? collections.slice(MOST_COLLECTIONS - 1) : []);
  const row = (name: string, members: Item[]): string[] => {
    const { agents, skills, listing_tokens: tokens, uses, last_used: last } = rowTotals(members);
    return [name, ...[agents, skills, tokens, uses].map(figure), last ? day(Date.parse(last)) : '-'];
  };
  const [head = '', ...rows] = table(
    [
      ['Plugins and collections', 'Agents', 'Skills', 'Tokens', 'Uses', 'Last use'],
      ...groups.filter((group) => !rest.has(group)).map((group) => row(`  ${group.id}`, group.items)),
      ...(rest.size > 0
        ? [
            row(
              `  ${rest.size} more collections`,
              [...rest].flatMap((group) => group.items),
            ),
          ]
        : []),
      ...(groups.length > 1 ? [row('  All', items)] : []),
    ],
    width,
  );
  return [bold(head), ...rows];
}

/** One reason, with the most used of those that are described for it. */
function reasonLines(reason: string, items: Item[], width: Width): string[] {
  const ids = items.toSorted((a, b) => b.use.uses - a.use.uses).map(({ id }) => id);
  const head = `  ${reason[0]?.toUpperCase()}${reason.slice(1)} (${figure(ids.length)}):`;
  return [head, ...wrap(someOf(ids, MOST_NAMES), 4, width).map(dim)];
}

function describedLines({ items }: Overview, width: Width): string[] {
  const shown = Map.groupBy(
    items.filter(({ id }) => id),
    ({ figures, record }) => (record?.excluded ? 'disabled' : (figures?.show ?? 'absent')),
  );
  const words = {
    described: 'described',
    named: 'by name only',
    counted: 'found by search',
    disabled: 'disabled',
    absent: 'never listed',
  } as const;
  const counts = Object.entries(words).flatMap(([show, text]) => {
    const group = shown.get(show as keyof typeof words);
    return group ? `${figure(group.length)} ${text}` : [];
  });
  const reasons = [...Map.groupBy(shown.get('described') ?? [], ({ figures }) => REASONS[figures?.reason ?? 'room'])];
  return [
    ...wrap(`In the listings: ${counts.join(', ')}`, 0, width).map(bold),
    ...reasons
      .sort(([, a], [, b]) => b.length - a.length)
      .flatMap(([reason, group]) => reasonLines(reason, group, width)),
  ];
}

function resultLines({ items, history: { saved, isComplete } }: Overview, width: Width): string[] {
  const [made, taken] = [sum(items, ({ use }) => use.suggested), sum(items, ({ use }) => use.taken)];
  const lines = [
    `Suggestions: ${made > 0 ? `${figure(taken)} of ${figure(made)} taken` : 'none yet'}`,
    `Saved so far: ${saved.tokens > 0 ? `about ${count(saved.tokens, 'token')}, over ${count(saved.requests, 'request')}` : 'nothing yet'}`,
    ...(isComplete ? [] : ['Older conversations are still being read, so the uses will grow.']),
  ];
  return lines.flatMap((line) => wrap(line, 0, width));
}

/** A command is never wrapped, so that it can be copied. */
function actionLines(actions: Action[], width: Width): string[] {
  const lines = actions.flatMap(({ reason, command }) => [...wrap(reason, 2, width), `    ${cyan(command)}`]);
  return lines.length > 0 ? [bold('Worth doing'), ...lines] : [];
}

/** A pipe gets the same 80 columns, as this is a screen that people pass on. */
export function screenOf(overview: Overview, actions: Action[], { columns = 80 }: Width): string[] {
  const width = { columns };
  const sections = [
    overview.servesHost ? chart(overview, width) : [],
    clientLines(overview, width),
    groupTable(overview, width),
    describedLines(overview, width),
    resultLines(overview, width),
    actionLines(actions, width),
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}
