import { z } from 'zod';
import type { IndexedAgent, Internals } from '../../catalog/record.ts';
import type { Context } from '../../platform/context.ts';
import { writeAtomic } from '../../platform/files.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { readObject } from '../../platform/json.ts';
import { statePath } from '../../platform/paths.ts';
import { DAY_MS } from '../../platform/time.ts';

const probesSchema = z.record(z.string(), z.object({ at: z.iso.datetime(), missing: z.array(z.string()) }));

/** The last `probe` of each agent, by uid. It describes this machine, so it is never in a project's home. */
export type Probes = z.infer<typeof probesSchema>;

export function readProbes(context: Context, fingerprint?: Fingerprint): Probes {
  return probesSchema.safeParse(readObject(statePath(context, 'probes.json'), fingerprint)).data ?? {};
}

export function recordProbes(context: Context, probes: Probes): void {
  writeAtomic(statePath(context, 'probes.json'), JSON.stringify({ ...readProbes(context), ...probes }));
}

/** From when an agent is stale. One that says nothing of freshness never is. */
export function staleness(
  agent: IndexedAgent,
  probe: Probes[string] | undefined,
  defaultDays: number,
): Internals['stale'] {
  const { verified_at: verified, max_age_days: days = defaultDays } = agent;
  if (probe?.missing.length && !(Date.parse(verified ?? '') > Date.parse(probe.at))) {
    return { from: 0, reason: `probe: on ${probe.at.slice(0, 10)} it lacked ${probe.missing.join(', ')}` };
  }
  if (verified) {
    return {
      from: Date.parse(verified) + days * DAY_MS,
      reason: `verified_at: ${verified.slice(0, 10)} is more than ${days} days ago`,
    };
  }
  return agent.max_age_days
    ? { from: 0, reason: 'verified_at: it has a maximum age, and was never verified' }
    : undefined;
}
