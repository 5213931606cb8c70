import type { Kind, Scope } from '../../../catalog/record.ts';
import { denyingRule } from '../deny-rules.ts';

/** What one conversation cannot call, beyond what the index knows. */
export interface Limits {
  /** Permission rules that deny. */
  deny: string[];
  /** The scopes from which the client takes no agents. */
  closed: Scope[];
  /** Set when the main agent may call only these. */
  only?: string[];
  /** The uids of those that the client should have loaded and did not, or whose name it gave to another. */
  missing: string[];
}

export interface Callable {
  uid: string;
  kind: Kind;
  scope: Scope;
  /** Every name by which a rule could mean it. */
  names: string[];
}

export const NO_LIMITS: Limits = { deny: [], closed: [], missing: [] };

export interface ClientSettings {
  skillOverrides?: Record<string, unknown>;
  permissions?: { deny?: unknown };
  strictPluginOnlyCustomization?: unknown;
}

/** Adds the deny rules of some of Claude Code's settings. Only an organisation's (`isPolicy`) can close a scope. */
export function withSettings(limits: Limits, settings: ClientSettings, isPolicy = false): Limits {
  const deny = [settings.permissions?.deny].flat().filter((rule) => typeof rule === 'string');
  const locked = [settings.strictPluginOnlyCustomization].flat();
  const isPluginOnly = isPolicy && (locked.includes(true) || locked.includes('agents'));
  return {
    ...limits,
    deny: [...new Set([...limits.deny, ...deny.filter((rule) => /^\s*(Agent|Task|Skill)\b/.test(rule))])],
    closed: isPluginOnly ? ['user', 'project', 'package'] : limits.closed,
  };
}

/** Returns the test of whether the conversation can call something. */
export function callableUnder({ deny, closed, only, missing }: Limits): (item: Callable) => boolean {
  const absent = new Set(missing);
  return ({ uid, kind, scope, names }) => {
    if (absent.has(uid) || denyingRule(deny, kind, names)) return false;
    if (kind === 'agent' && only && !names.some((name) => only.includes(name))) return false;
    return !closed.includes(scope);
  };
}
