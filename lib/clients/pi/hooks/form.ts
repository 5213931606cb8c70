import { basename, dirname, relative } from 'node:path';
import { count, plainLine } from '../../../platform/text.ts';
import type { Form } from '../../plugin/form.ts';
import { type ListItem, SEARCH_TOOL } from '../../plugin/protocol.ts';

const folderOf = ({ path = '' }: ListItem): string =>
  basename(path) === 'SKILL.md' ? dirname(dirname(path)) : dirname(path);

function nameOf(item: ListItem): string {
  const below = relative(folderOf(item), item.path ?? '').replaceAll('\\', '/');
  return plainLine(below === `${item.name}/SKILL.md` ? item.name : `${item.name} (${below})`).replaceAll('<', '&lt;');
}

const WHERE = 'Each is the file FOLDER/NAME/SKILL.md, unless another path below its folder follows its name.';

/** pi's model reads a skill's file itself, so names are grouped by folder, and everything else comes with its path. */
export const piForm: Form = {
  id: 'pi',
  needsPaths: true,
  runs: { agent: '', skill: WHERE },
  headings: { agent: '', skill: 'Skills, each with the file to read:' },
  intro: () => 'Installed skills that may fit, each with the file to read:',
  names(_, plan, named) {
    const counted = plan.items.filter(({ show }) => show === 'counted').length;
    return [
      `Agent Registry holds ${count(named.length + counted, 'more skill')}. ${WHERE} ${SEARCH_TOOL.name} finds one.`,
      ...[...Map.groupBy(named, folderOf)].map(([folder, items]) => `${folder}: ${items.map(nameOf).join(' ')}`),
      ...(counted > 0 ? [`(+${counted} more)`] : []),
    ].join('\n');
  },
};
