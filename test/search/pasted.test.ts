import { describe, expect, test } from 'bun:test';
import { proseOf } from '../../lib/search/text/prose.ts';
import { AGENTS, registry, TASKS } from './fixture.ts';

const { hook } = registry(AGENTS);
const repeat = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

const PASTES = {
  diff: (count) =>
    `diff --git a/main.tf b/main.tf\n--- a/main.tf\n+++ b/main.tf\n@@ -1,4 +1,9 @@\n${repeat(count, (i) => `${'+- '[i % 3]}Terraform modules keep remote state ${i}`)}`,
  'diff without a header': (count) => repeat(count, (i) => `${'+-'[i % 2]}  terraform module with remote state ${i}`),
  log: (count) => repeat(count, (i) => `2026-01-02T10:00:${i % 60} ERROR kubernetes helm autoscaling crashed`),
  'bare log': (count) => repeat(count, (i) => `worker ${i} says postgres vacuum is slow on indexes`),
  trace: (count) => `TypeError: React hooks crashed\n${repeat(count, (i) => `    at component${i} (react.js:${i}:3)`)}`,
  code: (count) =>
    repeat(count, (i) => `function audit${i}(secrets) {\n  // security vulnerabilities\n  leaked secrets\n}`),
  yaml: (count) => repeat(count, (i) => `kind: Kubernetes\nmetadata:\n  name: helm-${i}\n  autoscaling: manifests`),
};

describe.each(Object.entries(PASTES))('a pasted %s', (_, paste) => {
  const forms = [12, 3000].flatMap((count) => [paste(count), `\`\`\`\n${paste(count)}\n\`\`\``]);

  test('triggers no specialist, short or long, fenced or not', () => {
    expect(forms.map((form) => hook(`Write a commit message for this\n\n${form}`))).toEqual([[], [], [], []]);
  });

  test('does not hide a request before or after it', () => {
    const request = 'Which wine goes with grilled salmon?';
    const prompts = forms.flatMap((form) => [`${request}\n\n${form}`, `${form}\n\n${request}`]);
    expect(prompts.map(hook)).toEqual(prompts.map(() => ['sommelier']));
  });
});

test('a paste that starts on the line of the request is left out too', () => {
  expect(hook(`Write a commit message for this: ${PASTES.diff(40)}`)).toEqual([]);
  expect(hook(`Write a commit message for this: ${PASTES.log(40)}`)).toEqual([]);
  expect(hook('Write a commit message for this: ```terraform modules remote state```')).toEqual([]);
});

test('a long text that is handed over is material, even if it reads as prose', () => {
  const text = TASKS.map(([prompt]) => prompt).join('\n');
  expect(hook(`Write a commit message for this:\n\n${text}`)).toEqual([]);
  expect(hook(`Please review these changes:\n\n${text}`)[0]).toBe('code-reviewer');
});

test('typed lists and paragraphs are kept whole', () => {
  const typed =
    'Two things (both urgent):\n- add an index\n- add an alert\n- add an owner\n- add an icon\n1. then CI/CD\nthanks';
  expect(proseOf(typed)).toBe(typed);
});

test('paths and addresses are left out', () => {
  expect(hook('open infra/terraform/modules/state.tf and https://example.com/kubernetes/helm')).toEqual([]);
});

test('of several megabytes only the two ends are read', () => {
  const filler = 'and so on '.repeat(200_000);
  const prose = proseOf(`${TASKS[0][0]} ${filler} wine ${filler} the end`);
  expect(prose.length).toBeLessThan(5000);
  expect(prose).toStartWith(TASKS[0][0]);
  expect(prose).toEndWith('the end');
  expect(prose).not.toContain('wine');
});
