import { sum } from '../store/resolve/totals.ts';
import { updateUse } from '../store/use/update.ts';
import { defineCommand } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { actionsFor } from './stats/actions.ts';
import { type Group, type Overview, overviewOf, rowTotals } from './stats/overview.ts';
import { screenOf } from './stats/screen.ts';

const COSTLIEST = 8;

function jsonOf({ figures, history, items, groups, clients }: Overview): object {
  const rows = (wanted: Group[]) => wanted.map((group) => ({ id: group.id, ...rowTotals(group.items) }));
  const usage = (wanted: string) =>
    items
      .filter(({ kind, use }) => kind === wanted && use.uses + use.suggested > 0)
      .map(({ id, use }) => ({ id, suggested: use.suggested, used: use.uses }))
      .sort((a, b) => b.used - a.used || b.suggested - a.suggested);
  const { agents, skills } = rowTotals(items);
  return {
    agents,
    skills,
    hiding: figures.hiding ?? 'listing',
    measured: figures.isMeasured,
    request: figures.request,
    ...figures.savings,
    per_suggestion: figures.suggestion,
    plugins: rows(groups.filter(({ isPlugin }) => isPlugin)),
    collections: rows(groups.filter(({ isPlugin }) => !isPlugin)),
    described: items.flatMap(({ id, kind, figures }) =>
      id && figures?.show === 'described' ? { id, kind, reason: figures.reason } : [],
    ),
    costliest: items
      .flatMap(({ id, kind, figures }) =>
        id && kind === 'agent' && figures?.native.bytes ? { id, ...figures.native } : [],
      )
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, COSTLIEST),
    usage: usage('agent'),
    skill_usage: usage('skill'),
    suggestions: { made: sum(items, ({ use }) => use.suggested), taken: sum(items, ({ use }) => use.taken) },
    saved_so_far: history.saved,
    clients: clients.map(({ id, savings }) => ({ id, ...savings })),
  };
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details:
    "Tokens are estimated from the text. Uses come from the clients' own history; the record of them stays on this machine, and holds no prompt text.",
  options: {},
  async run(invocation) {
    const { context, terminal } = invocation;
    const index = await openRegistryIndex(invocation);
    const overview = overviewOf(index, context, updateUse(context));
    const actions = actionsFor(overview, index, context.now());
    return {
      json: { ...jsonOf(overview), actions },
      count: index.count(),
      lines: () => screenOf(overview, actions, terminal),
    };
  },
});
