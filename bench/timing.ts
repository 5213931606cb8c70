import type { Sandbox } from '../test/support/sandbox.ts';

export interface Job {
  command: string[];
  stdin?: () => string;
  env?: Record<string, string>;
  before?: () => void;
  /** What the output must match, so that a run that fails early cannot pass for a fast one. */
  expect: RegExp;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function runOnce(sandbox: Sandbox, job: Job): number {
  job.before?.();
  const stdin = Buffer.from(job.stdin?.() ?? '');
  const began = performance.now();
  const { stdout, stderr } = Bun.spawnSync(job.command, {
    cwd: sandbox.project,
    env: { ...sandbox.env, ...job.env },
    stdin,
  });
  const ms = performance.now() - began;
  if (!job.expect.test(String(stdout))) throw new Error(`${job.command.join(' ')} printed: ${stdout}${stderr}`);
  return ms;
}

/** The median time of each job as a whole process. They take turns, so that all meet the same machine. */
export function race<Name extends string>(
  sandbox: Sandbox,
  jobs: Record<Name, Job>,
  rounds: number,
): Record<Name, number> {
  const entries = (Object.entries(jobs) as [Name, Job][]).map(([name, job]) => ({ name, job, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) for (const { job, times } of entries) times.push(runOnce(sandbox, job));
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Peak resident memory in megabytes, from GNU time: a child of this large process would inherit its figure. */
export function peakMemory(sandbox: Sandbox, job: Job, rounds = 9): number {
  const report = sandbox.at('../peak-memory');
  const command = ['/usr/bin/time', '-f', '%M', '-o', report, ...job.command];
  const peaks = Array.from({ length: rounds }, () => {
    runOnce(sandbox, { ...job, command });
    return Number(sandbox.read(report)) / 1024;
  });
  return median(peaks);
}
