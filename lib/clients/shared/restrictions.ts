import { flagField, textField } from '../../catalog/assemble.ts';
import { fieldKey, type HeaderFields, soundsRestrictive } from '../../catalog/header.ts';
import { RegistryError } from '../../platform/errors.ts';
import { type ToolRules, toolNames } from './tool-grants.ts';

/** The agent is sound, but its owner has disabled it in the tool that it belongs to. */
export class SwitchedOff extends RegistryError {}

/** A switch that is not plainly on counts as off. */
export function refuseIfSwitchedOff(fields: HeaderFields): void {
  for (const [name, whenOn] of Object.entries({ disable: false, disabled: false, enabled: true })) {
    const isSet = (fields.get(name) ?? undefined) !== undefined;
    if (isSet && flagField(fields, name) !== whenOn) throw new SwitchedOff(`it is switched off by its "${name}" field`);
  }
}

const DENIAL_LISTS = ['disallowedTools', 'excludedTools', 'excludeTools'];
const SHARED_FIELDS = ['tools', 'readonly', 'permissionMode', ...DENIAL_LISTS];

/**
 * Adds the restrictions that mean the same in any format, since one file often serves several tools.
 * `ownFields` are those that the format's reader has already turned into `rules`.
 */
export function withSharedRestrictions(rules: ToolRules, fields: HeaderFields, ownFields: string[] = []): ToolRules {
  const denials = DENIAL_LISTS.map((field) => toolNames(fields.get(fieldKey(field)) ?? []));
  const understood = new Set([...SHARED_FIELDS, ...ownFields].map(fieldKey));
  const unknown = [...fields.keys()].filter(
    (key) => !understood.has(key) && soundsRestrictive(key) && fields.get(key) !== null,
  );
  return {
    ...rules,
    denied: [...(rules.denied ?? []), ...denials.flatMap((names) => names ?? [])],
    readOnly:
      rules.readOnly ||
      (fields.has('readonly') && flagField(fields, 'readonly') !== false) ||
      textField(fields, 'permissionMode')?.toLowerCase() === 'plan',
    unreadable: rules.unreadable ?? DENIAL_LISTS[denials.indexOf(undefined)],
    unknown: [...(rules.unknown ?? []), ...unknown],
  };
}
