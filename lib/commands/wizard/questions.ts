import * as clack from '@clack/prompts';
import { count } from '../../platform/text.ts';
import type { SurveyedFile } from '../../store/move/survey.ts';
import type { TakeRequest } from '../../store/move/take.ts';
import { estimateFileTokens } from '../../store/resolve/describe.ts';
import { byCategory, sum } from '../../store/resolve/totals.ts';
import type { Invocation, Terminal } from '../cli/command.ts';
import { figure, fit, table } from '../cli/style.ts';
import type { SkillCost } from './apply-answers.ts';
import { FRAME, pickMany, screenText, VISIBLE_ROWS } from './screen.ts';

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
  const lines = table(rows, { columns: (terminal.columns ?? 80) - FRAME });
  return [...lines, '', 'Estimated tokens. The listing goes with every request.'].join('\n');
}

/** Undefined when the user cancels. */
export async function askSelection(
  candidates: SurveyedFile[],
  { isImport, skills }: { isImport: boolean; skills: number },
  terminal: Terminal,
): Promise<Selection | undefined> {
  const all = candidates.filter(({ removed }) => !removed).length;
  const way = await clack.select({
    message: 'Which agents go into the registry?',
    options: [
      {
        value: 'all',
        label: `All ${figure(all)}${skills > 0 ? `, and ${count(skills, 'skill')}` : ''}`,
        hint: isImport ? undefined : 'and new ones from now on',
      },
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

/** Undefined when the user cancels. */
export async function askSkills(cost: SkillCost, invocation: Invocation): Promise<boolean | undefined> {
  const lines = [
    `Listing your ${count(cost.count, 'skill or slash command', 'skills and slash commands')} costs an estimated ${figure(cost.listing_tokens)} tokens a request.`,
    'Included, they are suggested when they fit, and in a large set-up only those that matter stay described. Their files are not touched, and /name works as before.',
  ];
  clack.log.message(screenText(lines, invocation));
  const answer = await clack.confirm({ message: 'Include skills?' });
  return clack.isCancel(answer) ? undefined : answer;
}
