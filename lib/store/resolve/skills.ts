import type { IndexedAgent, Listed, Scope } from '../../catalog/record.ts';
import { denyingRule } from '../../clients/claude/deny-rules.ts';
import { skillEntry } from '../../clients/claude/files/listing-entry.ts';
import { readSkill, type SkillDefinition } from '../../clients/claude/files/skill.ts';
import { OWN_NAME } from '../../clients/claude/places/plugins.ts';
import { denyRules, skillOverrides } from '../../clients/claude/places/settings.ts';
import { type SkillSource, skillSources } from '../../clients/claude/places/skills.ts';
import type { SkillFile } from '../../clients/shared/skill-files.ts';
import { realOrSelf } from '../../platform/context.ts';
import { causeOf } from '../../platform/errors.ts';
import { estimateTokens, plainLine } from '../../platform/text.ts';
import type { Content } from '../home/content.ts';
import { withLazyBody, withoutBody } from '../home/lazy-definition.ts';
import { homeKey } from '../home/local-homes.ts';
import { TooMuchWork, type Transaction } from '../transaction.ts';
import { describe, NO_CATEGORY, uidOf } from './describe.ts';

import { qualify } from './naming.ts';
import type { ResolvedAgent } from './resolved-agent.ts';
import { requestBytes } from './totals.ts';

export interface Skills {
  skills: ResolvedAgent[];
  /** Files that could not be read, each with its cause. They stay in Claude Code's listing. */
  skipped: string[];
}

interface Skill extends ResolvedAgent {
  definition: SkillDefinition;
  file: SkillFile;
  /** The name that the client lists it under. */
  name: string;
  /** A second name, from the `name` field, that the client takes too. */
  alias?: string;
}

const LISTED_SOURCES: Partial<Record<Scope, Listed['source']>> = { user: 'userSettings', project: 'projectSettings' };

function definitionOf(file: SkillFile, content: Content): SkillDefinition {
  const parse = (): SkillDefinition => {
    const definition = readSkill(content.bytes, file.name, file.description);
    return file.isNamedByField && definition.label ? readSkill(content.bytes, definition.label) : definition;
  };
  const topic = `skill ${JSON.stringify([file.name, file.description, file.isNamedByField])}`;
  const saved = content.remember(topic, () => withoutBody(parse(), content));
  return withLazyBody(saved, content, () => parse().body) as SkillDefinition;
}

function read(file: SkillFile, source: SkillSource, { context, files }: Transaction): Skill {
  const content = files.contentOf(file);
  const definition = definitionOf(file, content);
  const { namespace } = source;
  const prefix = namespace ? `${namespace}:` : '';
  const name = prefix + (file.isNamedByField ? definition.name : file.name);
  if (name !== plainLine(name)) throw new Error('its name has a control character or stray spaces');
  const entry = {
    path: file.key,
    key: file.key,
    source: source.id,
    format: 'claude',
    hash: content.hash,
  } as const;
  const agent = describe({
    entry: { ...entry, mode: 'in-place' },
    definition,
    content,
    scope: namespace ? 'plugin' : source.scope,
    folder: '',
    uid: uidOf(`skill ${homeKey(context, source.scope)} ${source.id}`, file.key),
  });
  const category = plainLine(namespace ?? /^(.+):/.exec(name)?.[1] ?? NO_CATEGORY);
  const domain = definition.metadata.domain ?? category;
  Object.assign(agent, { kind: 'skill', id: name, name, path: file.path, category, domain });
  // In a plugin the `name` field replaces the last part of the name. A plain command's is ignored.
  const hasAlias = definition.label && /^\S+$/.test(definition.label) && (namespace || !file.isCommand);
  const alias = hasAlias ? (namespace ? name.replace(/[^:]*$/, '') : '') + definition.label : undefined;
  Object.assign(agent.internal, { runsAs: definition.runsAs, pluginRoot: namespace && source.root });
  if (definition.modelOnly) agent.internal.modelOnly = true;
  if (alias) agent.internal.aliases?.push(alias);
  return { agent, definition, metadata: definition.metadata, namespace, file, name, alias };
}

/** Reads every source in the client's order. A file that two paths lead to counts under the first. */
function readAll(transaction: Transaction, skipped: string[]): Skill[] {
  const { context, fingerprint } = transaction;
  const seen = new Set<string>();
  const attempt = (path: string, step: () => Skill[]): Skill[] => {
    try {
      return step();
    } catch (error) {
      if (error instanceof TooMuchWork) throw error;
      skipped.push(`${path}: ${causeOf(error)}`);
      return [];
    }
  };
  return skillSources(context, fingerprint).flatMap((source) =>
    attempt(source.location, () => {
      const listing = source.list(fingerprint);
      transaction.willRead(listing.files);
      skipped.push(...listing.skipped.map(({ path, cause }) => `${path}: ${cause}`));
      return listing.files.flatMap((file) => {
        const real = realOrSelf(file.path) + (file.isInline ? file.key : '');
        if (seen.has(real) || (file.name === OWN_NAME && !source.namespace)) return [];
        seen.add(real);
        return attempt(file.path, () => [read(file, source, transaction)]);
      });
    }),
  );
}

/** The description that the client lists. A plugin's skill that says nothing of itself is callable, but not listed. */
function listedText({ definition, file, namespace }: Skill): string | undefined {
  const { listedDescription, firstLine, whenToUse } = definition;
  if (namespace && !listedDescription && !whenToUse) return undefined;
  const description = listedDescription || firstLine || (file.isCommand ? 'Custom command' : 'Skill');
  return whenToUse ? `${description} - ${whenToUse}` : description;
}

/** Marks the skill that the Skill tool runs for a name, and works out its entry in the listing. */
function settleListing(skill: Skill, names: Map<string, unknown>, override: unknown): void {
  const { agent, name, alias } = skill;
  const { internal } = agent;
  internal.listed = { name, source: LISTED_SOURCES[agent.scope] ?? 'plugin' };
  const text = listedText(skill);
  if (text === undefined || agent.manual_only) return;
  const shownAlias = alias && !names.has(alias) ? alias : undefined;
  internal.entry = skillEntry(name, shownAlias, override === 'name-only' ? undefined : text);
  agent.listing_token_estimate = estimateTokens(`${internal.entry}\n`);
  if (!internal.conditional) internal.listingBytes = requestBytes(`${internal.entry}\n`);
}

function resolve(transaction: Transaction): Skills {
  const skipped: string[] = [];
  const skills = readAll(transaction, skipped);
  const overrides = skillOverrides(transaction.context, transaction.fingerprint);
  const rules = denyRules(transaction.context, transaction.fingerprint);
  // The client's `skillOverrides` setting does not reach plugins.
  const overrideOf = ({ name, namespace }: Skill): unknown => (namespace ? undefined : overrides[name]);
  for (const skill of skills) {
    const { agent, definition, file, name, alias, namespace } = skill;
    agent.listing_token_estimate = 0;
    agent.manual_only ||= ['off', 'user-invocable-only'].includes(String(overrideOf(skill)));
    if (overrideOf(skill) === 'off' || denyingRule(rules, 'skill', [name, alias ?? name])) agent.internal.denied = true;
    if (definition.conditional && !namespace && !file.isCommand) agent.internal.conditional = true;
  }

  const byName = Map.groupBy(skills, ({ name }) => name);
  const shadowed: IndexedAgent[] = [];
  for (const group of byName.values()) {
    // The Skill tool passes over one that Claude may not call.
    const callable = group.find(({ agent }) => !agent.manual_only && !agent.internal.conditional);
    const winner = callable ?? group[0];
    if (winner) settleListing(winner, byName, overrideOf(winner));
    shadowed.push(...group.filter((skill) => skill !== winner).map(({ agent }) => agent));
  }
  qualify(shadowed, new Set(byName.keys()));
  for (const agent of shadowed) agent.name = agent.id;
  return { skills, skipped };
}

const resolved = new WeakMap<Transaction, Skills>();

/** The skills and slash commands that Claude Code loads here. They are read where they lie, and no home holds them. */
export function resolveSkills(transaction: Transaction): Skills {
  const { skills, skipped } = resolved.get(transaction) ?? resolve(transaction);
  resolved.set(transaction, { skills, skipped });
  // Settings are applied to the records afterwards, so each caller gets its own.
  const copy = ({ agent, ...rest }: ResolvedAgent): ResolvedAgent => ({
    ...rest,
    agent: { ...agent, internal: { ...agent.internal } },
  });
  return { skills: skills.map(copy), skipped };
}
