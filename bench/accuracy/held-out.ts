import learnt from '../../lib/search/build/learnt.json';
import { readModel } from '../../lib/search/build/model.ts';
import type { Evaluation } from '../../lib/search/evaluate.ts';
import { learnConfidence } from '../../scripts/train/coefficients.ts';
import type { Data, LabelledSet } from '../../scripts/train/data.ts';
import { collectSamples } from '../../scripts/train/samples.ts';
import { learnChatter } from '../../scripts/train/tables.ts';
import { percent, printTable } from '../table.ts';
import { measure } from './search.ts';

/** The hook on each set and each repository, with the confidence model and chatter statistics learnt from the others. */
export function printHeldOutHook(data: Data): void {
  const samples = collectSamples(data, learnt);
  const [main] = data.sets as [LabelledSet];
  const bySet = data.sets.flatMap((set) => {
    const sources = set === main ? [set.name, 'first'] : [set.name];
    const model = readModel({
      ...learnt,
      confidence: learnConfidence(samples.filter(({ source }) => !sources.includes(source))),
    });
    const forms = set === main ? [set, { ...set, name: 'first sentences', cases: data.firstSentences }] : [set];
    return forms.map((form) => [form.name, measure(form, model)] as const);
  });

  const byRepo = [...Map.groupBy(data.realTurns, ({ repo }) => repo ?? '')].map(([repo, cases]) => {
    const confidence = learnConfidence(samples.filter((sample) => sample.repo !== repo));
    const chatter = learnChatter([...data.realTurns.filter((turn) => turn.repo !== repo), ...data.written]);
    return [repo, measure({ agents: main.agents, cases }, readModel({ ...learnt, confidence, chatter }))] as const;
  });
  const total = (count: (one: Evaluation) => number): number => byRepo.reduce((sum, [, one]) => sum + count(one), 0);
  const tasks = total((one) => one.tasks);
  const turns = total((one) => one.no_agent_prompts);
  const pooled = {
    tasks,
    no_agent_prompts: turns,
    hook_right: total((one) => (one.hook_right ?? 0) * one.tasks) / tasks,
    hook_wrong: total((one) => (one.hook_wrong ?? 0) * one.tasks) / tasks,
    hook_noise: total((one) => (one.hook_noise ?? 0) * one.no_agent_prompts) / turns,
  };

  const rows = [...bySet, ['real turns', pooled] as const, ...byRepo].map(([name, one]) => [
    name,
    one.tasks,
    percent(one.hook_right),
    percent(one.hook_wrong),
    one.no_agent_prompts,
    percent(one.hook_noise),
  ]);
  printTable('Hook, held out', ['Prompts', 'Tasks', 'Right', 'Wrong', 'No-agent turns', 'Noise'], rows);
}
