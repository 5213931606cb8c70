import { afterAll, expect, test } from 'bun:test';
import { agreedLoads, describedTurns, readAnswers } from '../../bench/trial/score.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

test("a load counts when both readers call one of the home's skills in the same turn", () => {
  const first = [['Skill:plan', 'Skill:init'], ['Skill:debug'], ['Agent:plan']];
  const second = [['Skill: plan', 'Skill:init', 'Skill:debug'], [], ['Agent:plan']];
  expect(agreedLoads([first, second], ['plan', 'debug'])).toEqual([{ turn: 1, skill: 'plan' }]);
});

test('answers that skip a message are refused by file name', () => {
  const path = sandbox.write('answers.json', { 1: [], 2: ['Skill:plan'] });
  expect(readAnswers(path, 2)).toEqual([[], ['Skill:plan']]);
  expect(() => readAnswers(path, 3)).toThrow(/answers\.json must be .* each of 3 messages/);
});

test('a bare name is not a description', () => {
  const turns = [['plan'], ['debug'], ['debug'], ['ship'], []].map((loads) => ({ prompt: '', loads }));
  const added = ['', '- debug (0.80): Finds causes', '', '', ''];
  const told = {
    listings: '- plan: Plans work\n- ship\ngeneral: debug',
    turns: added.map((text) => ({ added: text })),
  };
  expect(describedTurns(turns, told)).toEqual({ all: 4, listing: 1, either: 2 });
});
