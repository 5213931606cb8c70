// Gathers what the working set is chosen from: use, the project, recent changes, and what each description says.

import { statSync } from 'node:fs';
import { briefDescription } from '../catalog/brief.ts';
import { type Entry, wholeText } from '../catalog/entry.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import type { Candidate } from '../catalog/working-set.ts';
import type { Context } from '../platform/context.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { homeDir } from '../platform/paths.ts';
import { DAY_MS } from '../platform/time.ts';
import { stackFit, subjectFit } from '../search/situation/stack.ts';
import { type UseLookup, useOfRecord } from '../store/use/record.ts';
import { projectStack } from './project-stack.ts';

export interface Weighed extends Candidate {
  entry: Entry;
  /** Its entry, should it be described. */
  described(): string;
}

const RECENT_MS = 21 * DAY_MS;
/** Files that change within this time of each other came together, as a plugin's do. */
const BATCH_MS = 2000;
/** A file from before the install is new only if it came this long after most of the others. */
const AFTER_THE_REST_MS = 60 * 60 * 1000;

/** A file that we moved or imported has changed places, which is no change to the user. */
function changeTime({ path, mode }: IndexedAgent): number {
  const stats = statOrMissing(path);
  return (mode === 'move' || mode === 'import' ? stats?.mtimeMs : stats?.ctimeMs) ?? 0;
}

/** The time after which a change counts as new. */
function newSince(times: number[], context: Context): number {
  const median = Float64Array.from(times).sort()[times.length >> 1] ?? 0;
  const installed = statSync(homeDir(context), { throwIfNoEntry: false })?.birthtimeMs || Number.POSITIVE_INFINITY;
  return Math.max(context.now().getTime() - RECENT_MS, Math.min(installed, median + AFTER_THE_REST_MS));
}

/** The record's brief saves the time to make one, where it is plain text and of this same description. */
function briefOf({ description, record }: Entry): string {
  const brief = record?.internal.brief ?? '';
  const isSame =
    brief.length < description.length && !/[<>&\n]/.test(brief) && description.includes(brief.slice(0, 40));
  return brief && isSame ? brief : briefDescription(description);
}

function describedText(entry: Entry): string {
  const { before, description, after, record } = entry;
  return record?.pinned || !description ? wholeText(entry) : before + briefOf(entry) + after;
}

/** Loaded on demand, as the index has the answer for nearly every entry. */
function situationalOf({ name, description }: Entry): number {
  const {
    saysWhenToAct,
  }: typeof import('../search/situational/situational.ts') = require('../search/situational/situational.ts');
  return saysWhenToAct(name, description);
}

export function weigh(entries: Entry[], context: Context, lookup: UseLookup): Weighed[] {
  const stack = projectStack(context);
  const times = entries.map(({ record }) => (record ? changeTime(record) : 0));
  const since = newSince(times.filter(Boolean), context);
  return entries.map((entry, at): Weighed => {
    const { kind, name, description, record } = entry;
    const changed = times[at] as number;
    let text: string | undefined;
    const described = (): string => (text ??= describedText(entry));
    return {
      entry,
      kind,
      described,
      chars: () => described().length + 1,
      pinned: record?.pinned,
      use: record ? useOfRecord(lookup, record) : lookup(kind, name),
      situational: record ? record.internal.situational : situationalOf(entry),
      stackFit:
        record && stack
          ? subjectFit(record.internal.subject, stack)
          : stackFit({ declared_name: name, summary: description }, stack),
      modelOnly: record?.internal.modelOnly,
      // One that the index does not know was brought in for this conversation, or has only just come.
      isProjects: !record || record.scope === 'project',
      change:
        changed > since ? { at: changed, batch: `${record?.source} ${Math.floor(changed / BATCH_MS)}` } : undefined,
    };
  });
}
