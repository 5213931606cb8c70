import type { Context } from '../platform/context.ts';
import type { Situation } from '../search/situation/situation.ts';
import { readUse, type UseLookup, useOfRecord } from '../store/use/record.ts';
import { projectStack } from './project-stack.ts';

/** What the ranker is told of any prompt in this folder: the project's stack, and the record of use. */
export function situationHere(context: Context, folder?: string): Situation {
  let lookup: UseLookup | undefined;
  return {
    stack: projectStack(context, folder),
    useOf(record) {
      lookup ??= readUse(context);
      return useOfRecord(lookup, record);
    },
  };
}
