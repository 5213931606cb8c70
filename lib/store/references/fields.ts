// The fields in which Claude Code expects an agent's name. It compares all of them exactly, case included: only the
// Agent tool itself accepts a loose spelling.

import { splitFrontMatter } from '../../catalog/front-matter.ts';
import { fieldKey, type HeaderFields } from '../../catalog/header.ts';
import { decode } from '../../platform/decode.ts';
import { asObject } from '../../platform/json.ts';

/** One agent's name, or a pattern of names, and where in a file it stands. */
export interface FieldValue {
  /** As a message calls it, such as "a hook's matcher". */
  field: string;
  target: string | RegExp;
}

const AGENT_RULE = /\b(?:Agent|Task)\s*\(([^()]*)\)/g;
const TYPE_PARAMETER = /^subagent_type\s*:\s*/;
/** A matcher of only these characters is a list of names. Any other is a regular expression. */
const PLAIN_MATCHER = /^[\w\s,|-]*$/;
/** The events whose matcher is compared with an agent's name. */
const AGENT_EVENTS = ['SubagentStart', 'SubagentStop'];
const TOOL_LISTS = ['tools', 'disallowedTools', 'allowed-tools'];
const STRING_LITERAL = /(["'`])([^"'`\n]{1,200})\1/g;

const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
const split = (text: string, separator: RegExp): string[] => text.split(separator).flatMap((part) => part.trim() || []);
const inField = (field: string, targets: FieldValue['target'][]): FieldValue[] =>
  targets.map((target) => ({ field, target }));

/** The agents in `Agent(a, b)` and in `Agent(subagent_type:a*)`, the one form that takes a wildcard. */
export function ruleTargets(rules: unknown): FieldValue['target'][] {
  // YAML cuts `[Agent(a, b)]` at its comma, so the pieces are joined again.
  return [...textsOf(rules).join(',').matchAll(AGENT_RULE)].flatMap<FieldValue['target']>(([, inside = '']) => {
    if (!TYPE_PARAMETER.test(inside)) return split(inside, /,/);
    const parts = inside.replace(TYPE_PARAMETER, '').trim().split(/\*+/);
    return new RegExp(`^${parts.map(RegExp.escape).join('.*')}$`);
  });
}

function matcherTargets(matcher: string): FieldValue['target'][] {
  if (PLAIN_MATCHER.test(matcher)) return split(matcher, /[|,]/);
  try {
    return [new RegExp(matcher)];
  } catch {
    // "*" means every agent, and Claude Code ignores any other pattern that does not compile.
    return [];
  }
}

/** `hooks` is the map from events to their groups, as settings, plugins and front matter all write it. */
export function inHooks(hooks: unknown): FieldValue[] {
  return Object.entries(asObject(hooks)).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const { matcher, hooks: handlers } = asObject(group);
      const conditions = [handlers].flat().map((handler) => asObject(handler).if);
      return [
        ...inField(`a ${event} matcher`, AGENT_EVENTS.includes(event) ? textsOf(matcher).flatMap(matcherTargets) : []),
        ...inField(`a hook's "if"`, ruleTargets(conditions)),
      ];
    }),
  );
}

export function inSettings(settings: Record<string, unknown>): FieldValue[] {
  const { allow, ask, deny } = asObject(settings.permissions);
  // A plain `Agent(name)` deny rule is left out: the registry applies that one to a moved agent itself.
  const denyPatterns = ruleTargets(deny).filter((target) => target instanceof RegExp);
  return [
    ...inField('the "agent" setting', textsOf(settings.agent)),
    ...inField('an allow rule', ruleTargets(allow)),
    ...inField('an ask rule', ruleTargets(ask)),
    ...inField('a deny rule', denyPatterns),
    ...inHooks(settings.hooks),
  ];
}

/** A Markdown file's front matter. Decoding and parsing are slow, so a file without a match for `clue` gives none. */
export function headerFields(bytes: Uint8Array, clue: RegExp): HeaderFields {
  try {
    // A clue is ASCII, which reads the same in every encoding once UTF-16's zero bytes are gone.
    const hasClue = clue.test(Buffer.from(bytes).toString('latin1').replaceAll('\0', ''));
    return (hasClue && splitFrontMatter(decode(bytes)).fields) || new Map();
  } catch {
    // Claude Code cannot read such a file either.
    return new Map();
  }
}

/** In the front matter of an agent, or of a skill or command. */
export function inMarkdown(bytes: Uint8Array, kind: 'agent' | 'skill'): FieldValue[] {
  const fields = headerFields(bytes, /(Agent|Task)\s*\(|Subagent(Start|Stop)|\b(agent|observer)["']?\s*:/);
  const own = kind === 'skill' ? 'agent' : 'observer';
  const names = textsOf(fields.get(own)).flatMap((text) => (kind === 'skill' ? text.trim() : split(text, /,/)));
  return [
    ...inField(`the "${own}" field`, names),
    ...TOOL_LISTS.flatMap((list) => inField('a tool list', ruleTargets(fields.get(fieldKey(list))))),
    ...inHooks(fields.get('hooks')),
  ];
}

/** The script is never run. Where it computes an `agentType`, any string in it may be the name. */
export function inWorkflow(bytes: Uint8Array): FieldValue[] {
  const text = decode(bytes);
  const uses = [...text.matchAll(/\bagentType\b(?:["']?\s*:\s*(["'`])([^"'`$\n]*)\1(?=\s*[,}]))?/g)];
  const literals = uses.every(([, quote]) => quote) ? uses : [...text.matchAll(STRING_LITERAL)];
  return inField(
    'the workflow',
    literals.map(([, , name = '']) => name),
  );
}
