import { Analyser } from '../../../lib/search/build/analyse.ts';
import { englishTerms, FIELD_WEIGHTS } from '../../../lib/search/build/vector.ts';
import type { Dictionary } from '../../../lib/search/model/translate.ts';
import { hashTerms, readPrompt } from '../../../lib/search/query/reading.ts';
import { words } from '../../../lib/search/text/words.ts';
import type { SearchDocument } from '../../../lib/search/types.ts';
import type { Case, Data } from '../data.ts';
import { withTwins } from '../registries.ts';
import { forStarters, starters } from '../trials.ts';
import { sentencesOf } from './passages.ts';

const termsOf = (text: string): number[] => [...hashTerms(words(text))];

/** All that tune.py trains on, read into terms by the product's own code, so that both read a text alike. */
export function tuningExamples(data: Data, dictionary: Dictionary, english: string[], passages: string[]): object {
  const analyser = new Analyser();
  const registry = (name: string, agents: SearchDocument[], cases: Case[], fold = -1): object => ({
    name,
    fold,
    agents: agents.map((agent) => englishTerms({ dictionary }, analyser, agent, analyser.textFields(agent))),
    sentences: agents.map((agent) => sentencesOf(agent).map(termsOf)),
    prompts: cases.flatMap(({ prompt, expect, fold, label, repo }) => {
      const right = agents.flatMap((agent, at) => (expect.includes(agent.name) ? at : []));
      return right.length > 0
        ? { terms: [...readPrompt({ dictionary }, prompt).terms], right, fold, label, isReal: !!repo }
        : [];
    }),
  });
  const labelled = [...data.turns, ...data.written];
  return {
    fieldWeights: Object.values(FIELD_WEIGHTS),
    words: english.map((word) => termsOf(word)),
    passages: passages.map(termsOf),
    needs: labelled.flatMap(({ prompt, need, fold }) =>
      need ? { terms: [...readPrompt({ dictionary }, prompt).terms], need: termsOf(need), fold } : [],
    ),
    registries: [
      ...[...data.sets, ...data.moreSets, ...data.writtenSets].map(({ name, agents, cases, fold }) =>
        registry(name, agents, cases, fold),
      ),
      registry('turns', data.voltagent, labelled),
      registry('starters', starters, forStarters(labelled)),
      ...[...data.collections].flatMap(([name, agents]) =>
        name.startsWith('VoltAgent') ? [] : registry(name, agents, withTwins(labelled, agents)),
      ),
    ],
  };
}
