import { packArrays, unpackArrays } from '../../lib/search/binary.ts';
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

/** The packed tables that the scripts in meaning/ made. `meaning` gives the one that has not seen a fold. */
export interface Embeddings {
  dictionary: Uint8Array;
  meaning(leftOut: number): Uint8Array;
}

/** The fold to leave out where none is. */
export const NO_FOLD = -1;

export function learnTables(data: Data, embeddings: Embeddings, leftOut: number): Uint8Array {
  const [rest, { dictionary }, meaning] = [withoutFold(data, leftOut), embeddings, embeddings.meaning(leftOut)];
  const prompts = learnPromptModels(rest, { dictionary: unpackArrays(dictionary), meaning: unpackArrays(meaning) });
  return packArrays({ prompts, usages: learnUsage(rest), meaning, dictionary });
}

/** Coefficients are fitted to prompts as read by tables that never saw them, because that is how a user's is read. */
export function fitCoefficients(data: Data, embeddings: Embeddings): Coefficients {
  const models = FOLDS.map((fold) => learnTables(data, embeddings, fold));
  const withCoefficients =
    (coefficients: Coefficients) =>
    (fold: number): Learnt => ({ model: models[fold] as Uint8Array, coefficients });
  const relevance = fitRelevance(relevanceSamples(relevanceTrials(data), withCoefficients(UNFITTED)));
  return { relevance, confidence: fitConfidence(confidenceTrials(data), withCoefficients({ ...UNFITTED, relevance })) };
}
