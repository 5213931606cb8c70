// Reads what the model and the user were told, and runs a test with and without an organisation's policy.
import { test } from 'bun:test';
import type { TurnOptions } from '../support/client.ts';
import { canHaveManagedSettings, underManagedSettings } from '../support/managed.ts';
import type { ApiRequest } from '../support/mock-api.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { skillFile } from '../support/skills.ts';

export const NAMES = 'Agent Registry holds';
/** With these the client prints what a user would see on the screen. */
export const STREAM = ['--verbose', '--output-format', 'stream-json', '--include-hook-events'];
export const isManageable = await canHaveManagedSettings();

const SUGGESTION = /^- (.+?) \([01]\.\d\d\): .*$/gm;

export const times = ({ text }: ApiRequest, part: string): number => text.split(part).length - 1;

/** The names in the suggestions of a request's text, or in the results of a search. */
export const offeredIn = (text: string): string[] => [...text.matchAll(SUGGESTION)].map((match) => match[1]);

/** A request's text without the suggestions, which repeat descriptions. */
export const listingsOf = ({ text }: ApiRequest): string => text.replace(SUGGESTION, '');

/** The labels of the descriptions in the listings, each of which the test has marked `LISTED_label`. */
export const describedIn = (request: ApiRequest): string[] =>
  [...new Set(listingsOf(request).match(/(?<=LISTED_)[\w-]+/g))].sort();

/** Whether a name stands in an entry or among the names, where a plugin's prefix is said once. */
export function isNamed(request: ApiRequest, name: string): boolean {
  const at = name.lastIndexOf(':') + 1;
  const has = (line: string, word: string) => line.split(' ').includes(word) || line.includes(JSON.stringify(word));
  return listingsOf(request)
    .split('\n')
    .some(
      (line) =>
        [`- ${name}: `, `- ${name} (`].some((start) => line.startsWith(start)) ||
        has(line, name) ||
        // The client takes `pipe-fitter` for `Pipe Fitter`, and the names use that form.
        has(line, name.toLowerCase().replaceAll(' ', '-')) ||
        (line.startsWith(`${name.slice(0, at)}* `) && has(line, name.slice(at))),
    );
}

/** Writes a skill whose description is marked with its name. */
export function addSkill(
  w: Sandbox,
  name: string,
  description: string,
  header = '',
  folder = '~/.claude/skills',
): void {
  w.write(`${folder}/${name}/SKILL.md`, skillFile(`${description} LISTED_${name}`, header, `BODY_${name}`));
}

const STEPS =
  'It lays out the steps in order, says what to check after each, and gives the usual remedies for a fault.';

/** Skills with entries of about 250 characters. Only `procedure-7` is about `topic7x`. */
export function addProcedures(w: Sandbox, total: number, folder?: string): string[] {
  return Array.from({ length: total }, (_, n) => {
    addSkill(w, `procedure-${n}`, `Handles topic${n}x from start to end. ${STEPS} ${STEPS}`, '', folder);
    return `procedure-${n}`;
  });
}

/** Under a policy the mod may not rewrite the listings, and reaches the same end by other means. */
export function testBothWays(
  name: string,
  run: (way: (w: Sandbox) => TurnOptions, isManaged: boolean) => Promise<void>,
): void {
  test(name, () => run(() => ({}), false));
  const managed = (w: Sandbox) => ({ launcher: underManagedSettings(w) });
  test.skipIf(!isManageable)(`${name}, under managed settings`, () => run(managed, true));
}
