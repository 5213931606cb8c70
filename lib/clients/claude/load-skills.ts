import type { Context } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import type { FoundSkill, LoadedSkill } from '../client.ts';
import { denyingRule } from './deny-rules.ts';
import { skillLine } from './files/listing-entry.ts';
import { denyRules, skillOverrides } from './places/settings.ts';

function namesOf({ source: { namespace }, file, definition }: FoundSkill): { name: string; alias?: string } {
  const name = (namespace ? `${namespace}:` : '') + (file.isNamedByField ? definition.name : file.name);
  // In a plugin the `name` field replaces the last part of the name. A plain command's is ignored.
  const hasAlias = definition.label && /^\S+$/.test(definition.label) && (namespace || !file.isCommand);
  return { name, alias: hasAlias ? (namespace ? name.replace(/[^:]*$/, '') : '') + definition.label : undefined };
}

/** The description that the client lists. A plugin's skill that says nothing of itself is callable, but not listed. */
function listedText({ definition, file, source }: FoundSkill): string | undefined {
  const { listedDescription, firstLine, whenToUse } = definition;
  if (source.namespace && !listedDescription && !whenToUse) return undefined;
  const description = listedDescription || firstLine || (file.isCommand ? 'Custom command' : 'Skill');
  return whenToUse ? `${description} - ${whenToUse}` : description;
}

/** Which skill the Skill tool runs for each name, and what its entry in the listing says. */
export function loadSkills(found: FoundSkill[], context: Context, fingerprint: Fingerprint): LoadedSkill[] {
  const [overrides, rules] = [skillOverrides(context, fingerprint), denyRules(context, fingerprint)];
  const skills = found.map((skill) => {
    const { source, file, definition } = skill;
    const { name, alias } = namesOf(skill);
    // The `skillOverrides` setting does not reach plugins.
    const override = source.namespace ? undefined : overrides[name];
    const loaded: LoadedSkill = {
      name,
      alias,
      isPassedOver: true,
      manualOnly: definition.manualOnly || override === 'off' || override === 'user-invocable-only',
      denied: override === 'off' || denyingRule(rules, 'skill', [name, alias ?? name]) !== undefined || undefined,
      conditional: (definition.conditional && !source.namespace && !file.isCommand) || undefined,
    };
    return { skill, loaded, override };
  });

  const byName = Map.groupBy(skills, ({ loaded }) => loaded.name);
  for (const [name, group] of byName) {
    // The Skill tool passes over one that Claude may not call.
    const winner = group.find(({ loaded }) => !loaded.manualOnly && !loaded.conditional) ?? group[0];
    if (!winner) continue;
    const { skill, loaded, override } = winner;
    loaded.isPassedOver = false;
    loaded.listed = { name };
    const text = listedText(skill);
    if (text === undefined || loaded.manualOnly) continue;
    const shownAlias = loaded.alias && !byName.has(loaded.alias) ? loaded.alias : undefined;
    loaded.entry = skillLine(name, shownAlias, override === 'name-only' ? undefined : text);
  }
  return skills.map(({ loaded }) => loaded);
}
