import * as clack from '@clack/prompts';
import { HANDFUL } from '../../clients/claude/listing/plan.ts';
import { count } from '../../platform/text.ts';
import type { SurveyedFile } from '../../store/move/survey.ts';
import type { TakeRequest } from '../../store/move/take.ts';
import { estimateFileTokens } from '../../store/resolve/describe.ts';
import { byCategory, sum } from '../../store/resolve/totals.ts';
import type { Invocation, Terminal } from '../cli/command.ts';
import { figure, fit, pad, widest } from '../cli/style.ts';
import type { SkillCost } from './apply-answers.ts';
import { FRAME, pickMany, screenText, VISIBLE_ROWS } from './screen.ts';
import { MOVE_COST, MOVE_GAIN } from './summary.ts';

type Selection = TakeRequest['selection'];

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
export function overviewTable(
  candidates: SurveyedFile[],
  listingTokens: Map<string, number>,
  terminal: Terminal,
): string {
  const groups = grouped(candidates).sort((a, b) => b[1].length - a[1].length);
  const rest = groups.length > VISIBLE_ROWS ? groups.splice(VISIBLE_ROWS - 1) : [];
  if (rest.length > 0)
    groups.push([count(rest.length, 'more category', 'more categories'), rest.flatMap(([, group]) => group)]);
  const cells = (group: SurveyedFile[]): string[] =>
    [
      group.length,
      sum(group, ({ ref }) => listingTokens.get(ref) ?? 0),
      sum(group, ({ parsed }) => estimateFileTokens(parsed)),
    ].map(figure);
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
          const label = `${item.name} (${item.category}, about ${figure(estimateFileTokens(item.parsed))} tokens)`;
          return option(label, [item], `${item.name} ${item.category} ${item.parsed.definition.summary}`);
        });
  const picked = await pickMany(`Pick ${way === 'category' ? 'categories' : 'agents'}`, options);
  return picked && new Set(picked.flat().map(({ ref }) => ref));
}

export function explainMove(invocation: Invocation): void {
  const lines = [
    'Copy: your files stay, and all works as before. A mod keeps them out of the listing (Claude Code 2.1.287 or later).',
    `Move: each original goes once its copy is verified. That ${MOVE_GAIN}. But ${MOVE_COST}. An agent that would lose more stays a copy.`,
  ];
  clack.log.message(screenText(lines, invocation));
}

/** Whether to move. Undefined when the user cancels. */
export async function askMove(): Promise<boolean | undefined> {
  const answer = await clack.select({
    message: 'Copy or move?',
    options: [
      { value: false, label: 'Copy', hint: 'recommended' },
      { value: true, label: 'Move' },
    ],
  });
  return clack.isCancel(answer) ? undefined : answer;
}

/** Whether to unlist skills and slash commands. Undefined when the user cancels. */
export async function askSkills(cost: SkillCost, invocation: Invocation): Promise<boolean | undefined> {
  const lines = [
    `Listing your ${count(cost.count, 'skill or slash command', 'skills and slash commands')} costs an estimated ${figure(cost.listing_tokens)} tokens a request.`,
    'Unlisted, they are suggested when they fit. Their files are not touched, and /name works as before.',
    ...(cost.count <= HANDFUL ? [`They stay listed as well until you have more than ${HANDFUL}.`] : []),
  ];
  clack.log.message(screenText(lines, invocation));
  const answer = await clack.confirm({ message: 'Unlist skills too?' });
  return clack.isCancel(answer) ? undefined : answer;
}
