import { fit } from './logistic.ts';
import type { Sample } from './samples.ts';

/** Each group of samples counts by these shares, whatever its size. Together they are the mix that `score` assumes. */
const REGISTRY_SHARE = { main: 1, other: 0.5, large: 0.4, small: 0.4, brief: 0.6 };
const TASK_SHARE: Record<string, number> = { voltagent: 1.6, first: 0.7, real: 0.8, written: 1, 'one-liners': 1.5 };
const OTHER_TASK_SHARE = 0.35;
/** Labels name the best agent only, so the best of the others in a small registry is not always as wrong as it counts. */
const ABSENT_SHARE = 0.3;
/** These set how often the hook speaks on a turn that needs no agent. */
const NONE_SHARE: Record<string, number> = { real: 1.55, written: 0.8 };
const OTHER_NONE_SHARE = 0.15;

function shareOf({ registry, source, need }: Sample): number {
  if (need === 'none') return REGISTRY_SHARE[registry] * (NONE_SHARE[source] ?? OTHER_NONE_SHARE);
  return REGISTRY_SHARE[registry] * (TASK_SHARE[source] ?? OTHER_TASK_SHARE) * (need === 'absent' ? ABSENT_SHARE : 1);
}

export function weigh(samples: Sample[]): (Sample & { weight: number })[] {
  const groups = Map.groupBy(samples, ({ registry, source, need }) => `${registry} ${source} ${need}`);
  return [...groups.values()].flatMap((group) =>
    group.map((sample) => ({ ...sample, weight: shareOf(sample) / group.length })),
  );
}

/** The confidence model's coefficient for each signal. */
export function learnConfidence(samples: Sample[]): Record<string, number> {
  const coefficients = fit(
    weigh(samples).map(({ signals, right, weight }) => ({ signals: Object.values(signals), right, weight })),
  );
  return Object.fromEntries(
    Object.keys(samples[0]?.signals ?? {}).map((name, i) => [name, Number(coefficients[i]?.toFixed(3))]),
  );
}
