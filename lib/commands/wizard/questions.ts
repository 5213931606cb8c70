import * as clack from '@clack/prompts';
import { count } from '../../platform/text.ts';
import type { MigrationRequest } from '../../store/migrate/migrate.ts';
import type { SurveyedFile } from '../../store/migrate/survey.ts';
import { byCategory, sum } from '../../store/resolve/totals.ts';
import type { Terminal } from '../cli/command.ts';
import { figure, fit, pad, widest } from '../cli/style.ts';

const VISIBLE_ROWS = 12;
/** What Clack draws around an option or a note's text. */
const FRAME = 8;

type Selection = MigrationRequest['selection'];

function grouped(candidates: SurveyedFile[]): [string, SurveyedFile[]][] {
  const scopes = new Set(candidates.map(({ source }) => source.home.scope));
  return [...Map.groupBy(candidates, ({ source }) => source.home.scope)].flatMap(([scope, group]) =>
    byCategory(group).map(([name, members]): [string, SurveyedFile[]] => [
      scopes.size > 1 && scope === 'project' ? `${name} (project)` : name,
      members,
    ]),
  );
}

/** The largest categories, with their token estimates. */
export function overviewTable(candidates: SurveyedFile[], terminal: Terminal): string {
  const groups = grouped(candidates).sort((a, b) => b[1].length - a[1].length);
  const rest = groups.length > VISIBLE_ROWS ? groups.splice(VISIBLE_ROWS - 1) : [];
  if (rest.length > 0)
    groups.push([count(rest.length, 'more category', 'more categories'), rest.flatMap(([, group]) => group)]);
  const cells = (group: SurveyedFile[]): string[] =>
    [group.length, sum(group, (item) => item.listingTokens), sum(group, (item) => item.tokens)].map(figure);
  const rows = [
    ['Category', 'Agents', 'Listing', 'Files'],
    ...[...groups, ['All', candidates] as const].map(([name, group]) => [name, ...cells(group)]),
  ];
  const columns = Math.min(widest(rows.map(([name = '']) => name)), (terminal.columns ?? 80) - 30 - FRAME);
  const table = rows.map(
    ([name = '', ...numbers]) =>
      pad(fit(name, 0, { columns }), columns) + numbers.map((text) => text.padStart(10)).join(''),
  );
  return [...table, '', 'Estimated tokens. The listing goes with every request.'].join('\n');
}

async function byFilter<T>(
  message: string,
  options: { value: T; label: string; text: string }[],
): Promise<T[] | undefined> {
  const texts = new Map(options.map(({ value, text }) => [value, text.toLowerCase()]));
  const answer = await clack.autocompleteMultiselect<T>({
    message,
    options: options.map(({ value, label }) => ({ value, label }) as clack.Option<T>),
    filter: (typed, { value }) =>
      typed
        .toLowerCase()
        .split(/\s+/)
        .every((word) => texts.get(value)?.includes(word)),
    maxItems: VISIBLE_ROWS,
    required: true,
  });
  return clack.isCancel(answer) ? undefined : answer;
}

/** Undefined when the user cancels. */
export async function askSelection(
  candidates: SurveyedFile[],
  isImport: boolean,
  terminal: Terminal,
): Promise<Selection | undefined> {
  const all = candidates.filter(({ removed }) => !removed).length;
  const way = await clack.select({
    message: 'Which agents go into the registry?',
    options: [
      { value: 'all', label: `All ${figure(all)}`, hint: isImport ? undefined : 'and new ones from now on' },
      { value: 'category', label: 'By category' },
      { value: 'name', label: 'By name', hint: 'type to filter' },
    ],
  });
  if (clack.isCancel(way)) return undefined;
  if (way === 'all') return 'all';

  const option = (label: string, members: SurveyedFile[], text: string) => ({
    value: members,
    label: fit(label, FRAME, terminal),
    text,
  });
  const options =
    way === 'category'
      ? grouped(candidates).map(([name, group]) => option(`${name} (${count(group.length, 'agent')})`, group, name))
      : candidates.map((item) => {
          const label = `${item.name} (${item.category}, about ${figure(item.tokens)} tokens)`;
          return option(label, [item], `${item.name} ${item.category} ${item.parsed.definition.summary}`);
        });
  const picked = await byFilter(`Pick ${way === 'category' ? 'categories' : 'agents'}`, options);
  return picked && new Set(picked.flat().map(({ ref }) => ref));
}

/** Whether to move. Undefined when the user cancels. */
export async function askMove(): Promise<boolean | undefined> {
  clack.log.message(
    [
      'Copy: your files stay, and you edit them as before. A mod keeps',
      '      them out of the listing (Claude Code 2.1.287 or later).',
      'Move: each original is removed once its copy is verified. This',
      '      saves context without mods too; "restore" undoes it.',
    ].join('\n'),
  );
  const answer = await clack.select({
    message: 'Copy or move?',
    options: [
      { value: false, label: 'Copy', hint: 'recommended' },
      { value: true, label: 'Move' },
    ],
  });
  return clack.isCancel(answer) ? undefined : answer;
}
