import { ruleNames } from '../../../catalog/ids.ts';
import type { IndexedAgent } from '../../../catalog/record.ts';
import type { Callable } from '../mod/limits.ts';

/** A record as the conversation's limits judge it. */
export function asCallable(agent: IndexedAgent): Callable {
  const { kind, scope, id, declared_name: declared, internal } = agent;
  return { uid: internal.uid, kind, scope, names: kind === 'agent' ? ruleNames(agent) : [...new Set([id, declared])] };
}
