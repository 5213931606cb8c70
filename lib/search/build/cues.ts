import { FIELD_BIT, KEY, NAME_SHAPE, POSTING, TERM, UNIT } from '../index-format.ts';
import { termOf } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { Analysed } from './analyse.ts';
import { KINDS, phrasesOf } from './kinds.ts';
import type { Model, Traits, Weights } from './model.ts';
import { posting } from './postings.ts';
import type { Vocabulary } from './vocabulary.ts';

/** How the name of someone who does a job ends. */
const ROLE = /(?:..er|..or|ist|yst|ian|expert|pro|architect|admin|agent|lead|guru|coach)$/;
/** An agent that has the kind of work only in its description counts this much of one that is named for it. */
const DESCRIBED_SHARE = 0.3;
/** Terms that this share of the usual agents have in their names, or more, say what an agent is and not its field. */
const ROLE_SHARE = 0.012;

function shapeOf(name: string, parts: string[], model: Model): number {
  const isRole = ROLE.test(parts.at(-1) ?? '');
  if (parts.length === 1) {
    const term = termOf(parts[0] ?? '');
    const isCommon = !term || model.usage.has(term) || model.chatter.has(term);
    return isRole || !isCommon ? NAME_SHAPE.roleWord : NAME_SHAPE.word;
  }
  return isRole || name.includes(' ') || parts.some(isCjk) ? NAME_SHAPE.title : NAME_SHAPE.phrase;
}

let signs: [kind: number, parts: string[]][] | undefined;

/** A list for each name, each sign of a kind of work, and each run of words that one of those starts with. */
export function buildCues(names: string[], model: Model): Map<string, number[]> {
  const cues = new Map<string, number[]>();
  const listOf = (parts: string[]): number[] => {
    let list = [0];
    for (let length = 1; length <= parts.length; length++) {
      const key = KEY.cue + parts.slice(0, length).join(' ');
      list = cues.get(key) ?? [0];
      cues.set(key, list);
    }
    return list;
  };
  signs ??= KINDS.flatMap((kind, bit) => phrasesOf(kind).map((phrase): [number, string[]] => [bit, words(phrase)]));
  for (const [bit, parts] of signs) (listOf(parts)[0] as number) |= 1 << bit;
  names.forEach((name, doc) => {
    const parts = words(name);
    listOf(parts).push((shapeOf(name, parts, model) << POSTING.fieldShift) | doc);
  });
  return cues;
}

/** For each kind of work, the agents that do it. One that does it in any field beats one that does it in a niche. */
export function buildKinds(documents: Analysed[], doers: number[][], traits: Traits[], weights: Weights): number[][] {
  return doers.map((ids, kind) => {
    const full = weights.kind * (KINDS[kind]?.strength ?? 1);
    const list = new Array<number>(TERM.postings).fill(0);
    list[TERM.weight] = UNIT;
    documents.forEach(({ bags }, doc) => {
      const inName = ids.some((id) => bags.name.ids.includes(id));
      if (!inName && !ids.some((id) => bags.description.ids.includes(id))) return;
      let niche = 0;
      for (const id of bags.name.ids) {
        const { name = 0, rarity = 1 } = traits[id] ?? {};
        if (!ids.includes(id)) niche += name >= ROLE_SHARE ? rarity / 2 : rarity;
      }
      const weight = (full * (inName ? 1 : DESCRIBED_SHARE)) / (1 + 2 * niche);
      list.push(posting(doc, inName ? FIELD_BIT.name : FIELD_BIT.description, weight));
    });
    return list;
  });
}

export const readDoers = (vocabulary: Vocabulary): number[][] => KINDS.map(({ doers }) => vocabulary.read(doers));
