import { host } from '../clients/host.ts';
import { lastHiding } from '../conversation/figures.ts';
import { shellQuote } from '../platform/shell.ts';
import { registerListed } from '../store/move/register-listed.ts';
import * as settings from '../store/settings/disable.ts';
import { belongsToProject, exclusionFor } from '../store/settings/name-lists.ts';
import { did, dryRunNote } from './cli/change.ts';
import { CHOICE_OPTIONS, changeSettings, choose, idsOf, labelsOf, NAME_HELP } from './cli/choice.ts';
import { ANY, defineCommand, isDryRun } from './cli/command.ts';

const SKILLS_STAY_LISTED = `The listing of skills cannot be rewritten here, so a disabled skill is no longer suggested but stays listed. "skillOverrides" in the settings of ${host.title} can unlist it.`;

export const disable = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: `${NAME_HELP} What is disabled is unlisted and never offered; its file stays as it is.`,
  options: CHOICE_OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const { path, changed, unchanged, earlier } = changeSettings(invocation, (transaction, scope) => {
      const earlier = transaction.homeSettings[scope]?.values.exclude ?? [];
      let exclusion = exclusionFor(transaction);
      if (flags.kind !== 'skill' && registerListed(transaction, scope, args, exclusion.directory))
        exclusion = exclusionFor(transaction);
      const { agents, patterns } = choose(args, exclusion, flags.kind);
      const before = exclusion.disabledBy(transaction.homeSettings[scope]?.values);
      settings.disable(transaction, scope, { agents, patterns }, exclusion);
      return {
        changed: agents.filter((agent) => !before.has(agent)),
        unchanged: agents.filter((agent) => before.has(agent)),
        earlier,
      };
    });
    if (changed.some(({ kind }) => kind === 'skill') && (lastHiding(invocation.context) ?? 'listing') !== 'listing')
      invocation.warn(SKILLS_STAY_LISTED);
    // `enable` would also bring back those that were disabled before.
    const words = unchanged.length > 0 ? ['config', 'set', 'exclude', JSON.stringify(earlier)] : ['enable', ...args];
    const undo = ['agent-registry', ...words.map(shellQuote), ...(flags.project ? ['--project'] : [])].join(' ');
    const done = [
      `${did(isDryRun(invocation), 'Disabled', 'disable')} ${labelsOf(changed)}${changed.every(belongsToProject) ? ', in this project' : ''}.`,
      `To undo it: ${undo}`,
    ];
    return {
      json: { disabled: idsOf(changed), unchanged: idsOf(unchanged), path },
      count: changed.length,
      lines: () => [
        ...(changed.length > 0 ? done : []),
        ...(unchanged.length > 0 ? [`Already disabled: ${labelsOf(unchanged)}.`] : []),
        ...dryRunNote(invocation),
      ],
    };
  },
});

export const enable = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: `${NAME_HELP} A glob that disabled it goes on disabling the others.`,
  options: CHOICE_OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const { path, changed, unchanged, still, dropped } = changeSettings(invocation, (transaction, scope) => {
      const exclusion = exclusionFor(transaction);
      const saved = transaction.homeSettings[scope]?.values.exclude ?? [];
      const { agents, patterns } = choose(args, exclusion, flags.kind, saved);
      settings.enable(transaction, scope, { agents, patterns }, exclusion);
      const elsewhere = exclusion.disabledBy(transaction.homeSettings[scope === 'user' ? 'project' : 'user']?.values);
      return {
        changed: agents.filter((agent) => agent.excluded && !elsewhere.has(agent)),
        unchanged: agents.filter((agent) => !agent.excluded),
        still: agents.filter((agent) => elsewhere.has(agent)),
        dropped: patterns.filter((pattern) => saved.includes(pattern)),
      };
    });
    if (still.length > 0) {
      const [whose, flag] = flags.project ? ['Your own', ''] : ["The project's", ' --project'];
      const remedy = `agent-registry enable ${args.map(shellQuote).join(' ')}${flag}`;
      invocation.warn(`${whose} settings still disable ${labelsOf(still)}. To enable there too: ${remedy}`);
    }
    const dryRun = isDryRun(invocation);
    return {
      json: { enabled: idsOf(changed), unchanged: idsOf(unchanged), still_disabled: idsOf(still), path },
      count: changed.length,
      status: still.length > 0 ? 1 : 0,
      lines: () => [
        ...(changed.length > 0 ? [`${did(dryRun, 'Enabled', 'enable')} ${labelsOf(changed)}.`] : []),
        ...(dropped.length > 0 ? [`${did(dryRun, 'Took', 'take')} ${dropped.join(', ')} out of "exclude".`] : []),
        ...(unchanged.length > 0 ? [`Not disabled: ${labelsOf(unchanged)}.`] : []),
        ...dryRunNote(invocation),
      ],
    };
  },
});
