import { proseOf } from '../../../lib/search/text/prose.ts';
import { words } from '../../../lib/search/text/words.ts';
import type { SearchDocument } from '../../../lib/search/types.ts';
import type { Data } from '../data.ts';
import { draw, randomFrom } from '../registries.ts';
import { countIn } from '../usage.ts';

const SENTENCES_PER_AGENT = 24;
const SENTENCE_WORDS = { least: 5, most: 40 };
const PASSAGE_CHARS = 400;
const LEAST_PASSAGES = 3;

const isEnglish = (text: string): boolean => text.replace(/[\0-\x7f]/g, '').length < text.length / 50;

/** Some sentences of an agent's prose. The same agent always gives the same ones. */
export function sentencesOf({ body, examples }: SearchDocument): string[] {
  const prose = `${examples}\n${body}`.replace(/```[\s\S]*?(?:```|$)/g, '\n').replace(/[*`#|>]+/g, ' ');
  const all = prose.split(/\n|(?<=[.?!]) /).map((sentence) => sentence.replace(/^[\s\d.-]+/, '').trim());
  const usable = all.filter((sentence) => {
    const { length } = sentence.split(' ');
    return length >= SENTENCE_WORDS.least && length <= SENTENCE_WORDS.most && isEnglish(sentence);
  });
  return draw(usable, SENTENCES_PER_AGENT, randomFrom(1));
}

/** The English texts whose meaning the table is taught, and their words, the commonest first. */
export function passagesOf(data: Data): { passages: string[]; words: string[] } {
  const sets = [...data.sets, ...data.moreSets];
  const agents = [...data.collections.values(), ...sets.map((set) => set.agents)].flat();
  const prompts = [...data.turns, ...data.written, ...sets.flatMap(({ cases }) => cases)];
  const all = [
    ...agents.flatMap((agent) => [agent.name.replace(/[-_]/g, ' '), agent.description, ...sentencesOf(agent)]),
    ...prompts.flatMap(({ prompt, need = '' }) => [proseOf(prompt), need]),
  ];
  const passages = [...new Set(all.map((text) => text.slice(0, PASSAGE_CHARS).trim()))].filter(isEnglish);
  const counts = countIn([...passages, ...agents.map(({ body }) => body).filter(isEnglish)].map(words));
  const common = [...counts].filter(([word, count]) => count >= LEAST_PASSAGES && /^[a-z]/.test(word));
  return { passages, words: common.sort((a, b) => b[1] - a[1]).map(([word]) => word) };
}
