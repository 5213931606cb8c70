import { packArrays } from '../../lib/search/binary.ts';
import type { Coefficients } from '../../lib/search/model/model.ts';
import { fitConfidence } from './confidence.ts';
import { confidenceTrials } from './confidence-trials.ts';
import { type Data, FOLDS, withoutFold } from './data.ts';
import { learnPromptModels } from './prompt-models.ts';
import type { Learnt } from './registries.ts';
import { fitRelevance, relevanceSamples, STARTING_RELEVANCE } from './relevance.ts';
import { relevanceTrials } from './trials.ts';
import { learnUsage } from './usage.ts';

const UNFITTED: Coefficients = { relevance: STARTING_RELEVANCE, confidence: { clearMatch: {}, taskTurn: {} } };

const learnTables = (data: Data): Uint8Array =>
  packArrays({ prompts: learnPromptModels(data), usages: learnUsage(data) });

/**
 * Returns a function that learns from all the data, or from all but one fold. Coefficients are fitted to prompts as
 * read by tables that never saw them, because that is how a user's prompt is read.
 */
export function trainer(data: Data): (leftOut?: number) => Required<Learnt> {
  const models = FOLDS.map((fold) => learnTables(withoutFold(data, fold)));
  const withCoefficients =
    (coefficients: Coefficients) =>
    (fold: number): Learnt => ({ model: models[fold] as Uint8Array, coefficients });
  const ordered = relevanceSamples(relevanceTrials(data), withCoefficients(UNFITTED));
  const groups = confidenceTrials(data);
  return (leftOut) => {
    const isKept = ({ fold }: { fold: number }): boolean => fold !== leftOut;
    const relevance = fitRelevance(ordered.filter(isKept));
    const kept = groups.map((group) => ({ ...group, trials: group.trials.filter(isKept) }));
    const confidence = fitConfidence(kept, withCoefficients({ ...UNFITTED, relevance }));
    return { model: models[leftOut ?? -1] ?? learnTables(data), coefficients: { relevance, confidence } };
  };
}
