import type { Agent } from '../../catalog/record.ts';
import { splitNotFor } from '../build/not-for.ts';
import { words } from '../text/words.ts';
import type { SearchDocument } from '../types.ts';
import { findTechnologies, type Technology, technologyAt, technologyOf, technologyOfFile } from './technologies.ts';

/** The technologies in use, each from 0 to 1: a language by its share of the source files, and the rest in full. */
export type Stack = Record<string, number>;

/** A language with less than this share of the source files is a stray script, unless it has many files. */
const LEAST_SHARE = 0.04;
const MANY_FILES = 40;
/** Outside its languages' files, a project is taken to use a technology this much. */
const IN_USE = 0.5;

/** A project's stack, from the paths of its files and the names of its dependencies. */
export function stackOf(files: string[], dependencies: string[]): Stack {
  const found = files.flatMap((path) => technologyOfFile(path) ?? []);
  const stack: Stack = {};
  const add = (name: string, share: number): void => {
    stack[name] = Math.max(stack[name] ?? 0, Math.round(share * 100) / 100);
  };
  const sources = found.filter(({ language }) => language).length;
  const groups = [...Map.groupBy(found, ({ name }) => name), ...Map.groupBy(found, ({ language }) => language)];
  for (const [name, own] of groups) {
    const share = own.length / Math.max(sources, own.length);
    if (name && !own[0]?.language) add(name, Math.min(IN_USE, Math.max(share, IN_USE / 5)));
    else if (name && (share >= LEAST_SHARE || own.length >= MANY_FILES)) add(name, share);
  }
  for (const word of new Set(dependencies.flatMap((name) => name.toLowerCase().split(/[^a-z\d]+/)))) {
    const { name, language } = technologyOf(`+${word}`) ?? technologyOf(word) ?? {};
    // A dependency such as "tree-sitter-rust" does not make it a Rust project.
    if (name && name !== language && (!language || stack[language])) add(name, IN_USE);
  }
  return stack;
}

/** What an item is for: how sure that is, in hundredths, then the numbers of some technologies, or 0. */
export const SUBJECT_LENGTH = 4;
export type Subject = ArrayLike<number>;

/** How sure it is, by where the item says so. */
const SURE = { name: 100, description: 60, body: 30 };
const LEAST_IN_BODY = 5;
const BODY_CHARS = 6000;
/** One that names more languages than this is for any. */
const MOST_LANGUAGES = 2;

/** The technologies that some words name at least `least` times, but for the language of a framework among them. */
function namedIn(all: string[], least = 1): number[] {
  const lines = findTechnologies(all);
  const named = [...new Set(lines)].filter((line) => lines.filter((other) => other === line).length >= least);
  const built = named.map(technologyAt).filter(({ name, language }) => name !== language);
  return named.filter((line) => !built.some(({ language }) => language === technologyAt(line).name));
}

/** Reads from an item's own text which technologies it is for. The most telling field that names any decides. */
export function subjectOf({ name, description, body }: Omit<SearchDocument, 'examples'>): number[] {
  const isCode = (line: number): boolean => technologyAt(line).language !== undefined;
  const inName = namedIn(
    words(name.replace(/^.*:/, '').replace(/(^|[-_ ])go(?![a-z]|.(?:to|live|no)\b)/i, '$1golang')),
  );
  const [sure, lines] = (() => {
    if (inName.length > 0) return [SURE.name, inName];
    const described = namedIn(words(splitNotFor(description.slice(0, BODY_CHARS)).purpose)).filter(isCode);
    if (described.length > 0) return [SURE.description, described];
    const prose = body.slice(0, BODY_CHARS).replace(/```[\s\S]*?(?:```|$)|`[^`]*`/g, ' ');
    return [SURE.body, namedIn(words(prose), LEAST_IN_BODY).filter(isCode)];
  })();
  const languages = new Set(lines.map((line) => technologyAt(line).language));
  const own = languages.size > MOST_LANGUAGES ? [] : lines;
  return Array.from({ length: SUBJECT_LENGTH }, (_, at) => (at === 0 ? sure : (own[at - 1] ?? -1) + 1));
}

/** Whether a stack says which languages are in use. That of an empty project, or one of documents, does not. */
export const hasLanguage = (stack: Stack): boolean => Object.keys(stack).some((name) => technologyOf(name)?.language);

function fitOfOne({ name, language }: Technology, stack: Stack): number {
  const share = stack[name];
  if (share) return Math.sqrt(share);
  if (!language || !hasLanguage(stack)) return 0;
  return stack[language] ? OTHER_STACK : -1;
}

/** The fit of an item that is named for a framework which the project lacks. One for another language has less. */
export const OTHER_STACK = -0.7;

/** From -1, for an item that is surely for another language, through 0, for one that is for any, to 1. */
export function subjectFit(subject: Subject, stack: Stack): number {
  let best = subject[1] ? -1 : 0;
  for (let at = 1; subject[at]; at++) best = Math.max(best, fitOfOne(technologyAt((subject[at] as number) - 1), stack));
  return (best * (subject[0] as number)) / SURE.name;
}

/** The `subjectFit` of an item that is known by its description alone. */
export function stackFit({ declared_name, summary }: Pick<Agent, 'declared_name' | 'summary'>, stack?: Stack): number {
  return stack ? subjectFit(subjectOf({ name: declared_name, description: summary, body: '' }), stack) : 0;
}
