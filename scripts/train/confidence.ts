import { type Coefficients, sigmoid, type Values } from '../../lib/search/model/model.ts';
import { RIVALS, signals } from '../../lib/search/query/confidence.ts';
import { Ranking, shareOf } from '../../lib/search/query/rank.ts';
import type { TrialGroup } from './confidence-trials.ts';
import { descend } from './descend.ts';
import { indexOf, type Learnt } from './registries.ts';
import type { Trial } from './trials.ts';

type ModelName = keyof Coefficients['confidence'];

/** There are under 400 real tasks to fit `taskTurn` to, so it reads few signals. */
const SIGNALS: Record<ModelName, string> = {
  clearMatch: `constant cappedTask length chatter relevance lead size coverage purposeCoverage terseRequest pairs foreign
    missedName meaning everyday unfit brevity rareInBrief`,
  taskTurn: `constant task cappedTask turn length meaning everyday earlier fit unfit unconfirmed size purposeCoverage
    nameCoverage terseRequest`,
};
/** What a right suggestion is worth against a wrong one. */
const RIGHT_WEIGHT: Record<ModelName, number> = { clearMatch: 3, taskTurn: 1.25 };
/** A runner-up with this share of the best one's score is usually named too. */
const CLOSE_BEHIND = 0.8;

/** The signals of a trial's best match, and whether a right agent is first or close behind. */
function observe(
  { agents, prompt, expect, without = [], weight, situation }: Trial,
  learnt: Learnt,
): { values: Values; isRight: boolean; weight: number }[] {
  const ranking = new Ranking(indexOf(agents, learnt), prompt, 'all', situation);
  const nameOf = (doc: number): string => agents[doc]?.name ?? '';
  const isPresent = (doc: number): boolean => !without.includes(nameOf(doc));
  const [best, ...rivals] = ranking.matches(1 + RIVALS, { accept: isPresent });
  // The models have no say where nothing matches or an agent is named.
  if (!best || ranking.query.named.some(isPresent)) return [];
  const isRight = [best, ...rivals.slice(0, 2)].some(
    ({ doc, relevance }) => expect.includes(nameOf(doc)) && shareOf(relevance, best.relevance) >= CLOSE_BEHIND,
  );
  return [{ values: signals(ranking.index, ranking.query, ranking.clauses, [best, ...rivals]), isRight, weight }];
}

/** Two logistic regressions. */
export function fitConfidence(groups: TrialGroup[], learntFor: (fold: number) => Learnt): Coefficients['confidence'] {
  const observed = groups.map((group) => ({
    ...group,
    seen: group.trials.flatMap((trial) => observe(trial, learntFor(trial.fold))),
  }));
  const fit = (model: ModelName): Values => {
    const names = SIGNALS[model].split(/\s+/);
    const samples = observed.flatMap(({ seen, [model]: share }) =>
      share === undefined
        ? []
        : seen.map(({ values, isRight, weight }) => ({
            inputs: names.map((name) => values[name] as number),
            isRight,
            weight: weight * share * (isRight ? RIGHT_WEIGHT[model] : 1),
          })),
    );
    const weights = descend({
      start: names.map(() => 0),
      samples,
      epochs: 100,
      batch: 1024,
      ridge: 2e-4,
      addGradient({ inputs, isRight, weight }, current, gradient) {
        const error =
          sigmoid(inputs.reduce((sum, input, at) => sum + input * (current[at] as number), 0)) - Number(isRight);
        for (let at = 0; at < inputs.length; at++) (gradient[at] as number) += weight * error * (inputs[at] as number);
      },
    });
    return Object.fromEntries(names.map((name, at) => [name, weights[at] as number]));
  };
  return { clearMatch: fit('clearMatch'), taskTurn: fit('taskTurn') };
}
