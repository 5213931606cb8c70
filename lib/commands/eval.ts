import { resolve } from 'node:path';
import { clip, count, plainLine } from '../platform/text.ts';
import { memoryIndex } from '../search/build/memory-index.ts';
import { type Evaluation, evaluate } from '../search/evaluate.ts';
import { readSettings } from '../store/settings/settings.ts';
import { defineCommand, type Terminal } from './cli/command.ts';
import { bold, dim, pad, wrap } from './cli/style.ts';
import { readLabelledSet } from './eval/labelled-set.ts';

const MISSES_SHOWN = 5;

function describe(file: string, result: Evaluation, terminal: Terminal): string[] {
  const percent = (share: number | null): string | undefined =>
    share === null ? undefined : `${(share * 100).toFixed(1)}%`;
  const figures = {
    'hit@1': percent(result.hit_at_1),
    'hit@3': percent(result.hit_at_3),
    'nDCG@5': result.ndcg_at_5?.toFixed(3),
    'hook names a right agent': percent(result.hook_right),
    'hook names only wrong ones': percent(result.hook_wrong),
    'hook speaks when it should not': percent(result.hook_noise),
  };
  const misses = result.worst_misses
    .slice(0, MISSES_SHOWN)
    .flatMap(({ prompt, expect, got }) => [
      ...wrap(clip(plainLine(prompt), 160), 4, terminal),
      ...wrap(
        `expected ${expect.join(', ') || 'nothing'}; got ${got.map(({ name, score }) => `${name} (${score.toFixed(2)})`).join(', ') || 'nothing'}`,
        6,
        terminal,
      ).map(dim),
    ]);
  return [
    '',
    `${bold(file)}: ${count(result.tasks, 'task')}, and ${count(result.no_agent_prompts, 'prompt that needs', 'prompts that need')} no agent`,
    ...Object.entries(figures).flatMap(([label, value]) => (value ? `  ${pad(label, 32)}${value.padStart(6)}` : [])),
    ...(misses.length > 0 ? ['  Worst misses:', ...misses] : []),
  ];
}

export const command = defineCommand({
  usage: 'DIR',
  arity: [1, 1],
  details:
    'DIR holds agents/ and *.jsonl files with one {"prompt": "…", "expect": ["name", …]} a line. Any name in "expect" is right; an empty list means that nothing should be suggested. Your registry is not touched.',
  options: { agents: { value: 'DIR', help: 'Take the agents from this folder instead, such as your own' } },
  run(invocation) {
    const { context, args, terminal, warn } = invocation;
    const folder = resolve(context.cwd, args[0] ?? '');
    const from = invocation.flags.agents;
    const { agents, documents, files, warnings } = readLabelledSet(
      folder,
      from ? resolve(context.cwd, from) : resolve(folder, 'agents'),
    );
    for (const warning of warnings) warn(warning);
    const { threshold, suggestions } = readSettings(context).settings;
    const index = memoryIndex(documents, agents);
    const options = { threshold, suggestions, now: context.now() };
    const sets = files.map(({ file, cases }) => ({ file, ...evaluate(index, cases, options) }));
    const lines = (): string[] => [
      `${count(agents.length, 'agent')}; threshold ${threshold}`,
      ...sets.flatMap((set) => describe(set.file, set, terminal)),
    ];
    return { json: { agents: agents.length, threshold, sets }, count: sets.length, lines };
  },
});
