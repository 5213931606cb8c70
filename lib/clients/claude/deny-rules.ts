// Claude Code's permission rules, as far as they deny an agent or a skill. The mod imports this, so it is pure.
import type { Kind } from '../../catalog/record.ts';

const RULE = /^(Agent|Task|Skill)(?:\((.*)\))?$/s;
const BY_ARGUMENT = 'subagent_type:';

function matchesPattern(pattern: string, name: string): boolean {
  const parts = pattern.split('*').map((part) => part.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's').test(name);
}

/** `Agent(name)` is exact, even with a `*` in it. Only `Agent(subagent_type:pattern)` takes wildcards. */
function meansAgent(subject: string, name: string): boolean {
  return subject.startsWith(BY_ARGUMENT) ? matchesPattern(subject.slice(BY_ARGUMENT.length), name) : subject === name;
}

/** `Skill(name)` is exact. `Skill(start:*)` and `Skill(start *)` match by the start of the name. */
function meansSkill(subject: string, name: string): boolean {
  const text = subject.replace(/^\//, '');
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
