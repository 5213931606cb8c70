import { expect, test } from 'bun:test';
import { briefDescription } from '../../lib/catalog/brief.ts';

const FILLER = Array.from({ length: 12 }, (_, n) => `Knows the details of part ${n} of the system.`).join(' ');
const EXAMPLE = '<example>Context: a release\nuser: "Do not use the old script"\nassistant: "I will ship it"</example>';

test('a short description comes back as it is', () => {
  const text = 'Ships  releases.\nUse when <tag> is pushed.';
  expect(briefDescription(text)).toBe(text);
});

test('a long one keeps what it does, when to use it and when it must be used, in their order', () => {
  const brief = briefDescription(`Ships releases. ${FILLER} Use when a tag is pushed. ${FILLER} ALWAYS run it first.`);
  expect(brief).toMatch(/^Ships releases\. .*Use when a tag is pushed\. ALWAYS run it first\.$/);
  expect(brief.length).toBeLessThanOrEqual(250);
});

test('a long opening sentence leaves room for when to use it', () => {
  const brief = briefDescription(`Handles ${'charts, '.repeat(60)}and more. Use when a report needs a figure.`);
  expect(brief).toMatch(/^Handles charts, .*… Use when a report needs a figure\.$/);
});

test('example dialogues go, and limits among them stay', () => {
  const text = `Ships releases. Not for drafts.\n\nExamples:\n${EXAMPLE}\nNever use it on Fridays.\n${EXAMPLE}\n${EXAMPLE}`;
  const wanted = 'Ships releases. Not for drafts. Never use it on Fridays.';
  expect(briefDescription(text)).toBe(wanted);
  expect(briefDescription(text.replaceAll('\n', '\\n'))).toBe(wanted);
  const untagged = `Ships releases.\n${'user: "Ship it, but not for them"\nassistant: "Done"\n'.repeat(9)}Do not use for drafts.`;
  expect(briefDescription(untagged)).toBe('Ships releases. Do not use for drafts.');
});

test.each([
  'Do NOT use for drafts, e.g. Nightly builds or v2.0 previews.',
  'Use only when the user asks.',
  'It shouldn’t be invoked on forks.',
  'It is meant for the staging and test clusters only.',
  'Skip when the change is trivial.',
  'For hotfixes, use patcher instead.',
  `NOT for ${'drafts, '.repeat(50)}or previews.`,
  'Nicht für Entwürfe verwenden.',
  'No usar para borradores.',
  'Ne pas utiliser pour les brouillons.',
  'Не используй для черновиков.',
  '不要用于草稿。',
  '下書きには使用しないでください。',
  '초안에는 사용하지 마세요.',
])('a limit stays whole: %s', (limit) => {
  const brief = briefDescription(`Ships releases. Use when a tag is pushed. ${FILLER} ${limit} Ends here.`, 100);
  expect(brief).toContain(limit);
  expect(brief).toStartWith('Ships releases. Use when a tag is pushed.');
  expect(brief).not.toContain('part 9');
});

test('a list of limits stays with the line that leads into it', () => {
  const brief = briefDescription(`Ships releases. ${FILLER}\r\nDo not use for:\r\n\r\n- Drafts.\r\n- Previews\r\n`);
  expect(brief).toEndWith('Do not use for: Drafts; Previews');
});

test('text without spaces is cut at its own full stops, and never inside a character', () => {
  expect(briefDescription(`发布版本。${'熟悉系统的各个部分，'.repeat(40)}。推送标签时使用。`, 20)).toBe(
    '发布版本。 推送标签时使用。',
  );
  const brief = briefDescription(`发布${'😀'.repeat(300)}`);
  expect(brief.isWellFormed()).toBe(true);
  expect(brief.length).toBeLessThanOrEqual(250);
});

test('in a language whose limits are not known, only the dialogues go', () => {
  const text = `Julkaisee versiot. Tuntee ${'osat, '.repeat(60)}kaiken. Älä käytä luonnoksiin.`;
  expect(briefDescription(`${text}\n${EXAMPLE}`)).toBe(text);
});
