import { asObject } from '../../../platform/json.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { type RegistryIndex, savedIndex } from '../../../store/index/registry-index.ts';
import { BUILT_IN_AGENTS } from '../built-in.ts';
import { looseName } from '../form.ts';
import { deny } from './decision.ts';
import type { Hook } from './serve-hook.ts';

/** Why the setting `enforce` denies a call of this agent, if it does. */
export function enforcementOf(index: RegistryIndex, type: string): string | undefined {
  const { enforce, enforce_allow: allowed } = index.header.settings;
  if (!enforce || allowed.includes(type)) return undefined;
  const name = type.replace(/^agent-registry:/, '');
  const names = [
    ...BUILT_IN_AGENTS,
    ...index.agents().flatMap(({ id, internal }) => [id, internal.listed?.name ?? id]),
  ];
  const isUnregistered = index.header.reserved.includes(name) && !names.includes(name);
  if (!isUnregistered && names.some((known) => looseName(known) === looseName(name))) return undefined;
  return `"${clip(plainLine(type), 200)}" is neither registered with Agent Registry nor built in, and the "enforce" setting is on. \`agent-registry search\` finds registered agents; the user can add this one with \`agent-registry init\`.`;
}

/** The mod enforces the registry. Where mods are blocked, people can add this as a PreToolUse hook of their own. */
export const agentCallHook: Hook = (input, context) => {
  const type = asObject(input.tool_input).subagent_type;
  const index = savedIndex(context);
  const reason = index && typeof type === 'string' && type && enforcementOf(index, type);
  return reason ? deny(reason) : undefined;
};
