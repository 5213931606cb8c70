// Claude Code's permission rules, as far as they deny an agent or a skill.

import type { Kind } from '../../catalog/record.ts';
import { fitsWildcard } from '../../platform/wildcard.ts';

const RULE = /^(Agent|Task|Skill)(?:\((.*)\))?$/s;

/** `Agent(name)` is exact, even with a `*` in it. Only `Agent(subagent_type:pattern)` takes wildcards. */
function meansAgent(subject: string, name: string): boolean {
  const pattern = /^subagent_type:(.*)/s.exec(subject)?.[1];
  return pattern === undefined ? subject === name : fitsWildcard(pattern, name);
}

/** `Skill(name)` is exact, `Skill(start:*)` and `Skill(start *)` match the start, and `Skill(skill:pattern)` takes wildcards. */
function meansSkill(subject: string, name: string): boolean {
  const text = subject.replace(/^\//, '');
  const pattern = /^skill:\s*\/?(.*)/s.exec(subject)?.[1];
  if (pattern !== undefined && fitsWildcard(pattern.trim(), name)) return true;
  return text === name || (/[: ]\*$/.test(text) && name.startsWith(text.slice(0, -2)));
}

/** The first of the rules that denies any of these names, or the whole tool. `Task` is the Agent tool's older name. */
export function denyingRule(rules: string[], kind: Kind, names: string[]): string | undefined {
  return rules.find((rule) => {
    const [, tool, subject = ''] = RULE.exec(rule.trim()) ?? [];
    if (!tool || (tool === 'Skill') !== (kind === 'skill')) return false;
    return (
      ['', '*'].includes(subject) || names.some((name) => (kind === 'skill' ? meansSkill : meansAgent)(subject, name))
    );
  });
}
