import type { IndexedAgent } from '../../catalog/record.ts';
import type { FileList } from '../../catalog/upstream.ts';
import type { FoundSkill, LoadedSkill, SkillDefinition, SkillSource } from '../../clients/client.ts';
import { CLIENTS, hostFiles } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import type { SkillFile } from '../../clients/shared/skill-files.ts';
import { OWN_NAME } from '../../clients/shared/skill-files.ts';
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
  /** Files that could not be read, each with its cause. They stay in the clients' listings. */
  skipped: string[];
}

interface Found extends FoundSkill {
  content: Content;
  /** The same for every path that leads to the file. */
  identity: string;
}

function read(file: SkillFile, source: SkillSource, { files }: Transaction): Found {
  if (file.name !== plainLine(file.name)) throw new Error('its name has a control character or stray spaces');
  const content = files.contentOf(file);
  const parse = (): SkillDefinition => {
    const definition = hostFiles.readSkill(content.bytes, file.name, file.description);
    return file.isNamedByField && definition.label ? hostFiles.readSkill(content.bytes, definition.label) : definition;
  };
  const topic = `skill ${JSON.stringify([file.name, file.description, file.isNamedByField])}`;
  const saved = content.remember(topic, () => withoutBody(parse(), content));
  const definition = withLazyBody(saved, content, () => parse().body) as SkillDefinition;
  return { source, file, definition, content, identity: realOrSelf(file.path) + (file.isInline ? file.key : '') };
}

function readSource(source: SkillSource, transaction: Transaction, skipped: Set<string>): Found[] {
  const attempt = (path: string, step: () => Found[]): Found[] => {
    try {
      return step();
    } catch (error) {
      if (error instanceof TooMuchWork) throw error;
      skipped.add(`${path}: ${causeOf(error)}`);
      return [];
    }
  };
  return attempt(source.location, () => {
    const listing: FileList<SkillFile> = source.list(transaction.fingerprint);
    transaction.willRead(listing.files);
    for (const { path, cause } of listing.skipped) skipped.add(`${path}: ${cause}`);
    return listing.files
      .filter(({ name }) => name !== OWN_NAME || source.namespace)
      .flatMap((file) => attempt(file.path, () => [read(file, source, transaction)]));
  });
}

/** A skill's record, as the first client that finds it sees it. */
function recordOf(
  { source, file, definition, content }: Found,
  loaded: LoadedSkill,
  transaction: Transaction,
): IndexedAgent {
  const { namespace } = source;
  const { name, alias, listed, entry, denied, conditional } = loaded;
  const agent = describe({
    entry: { path: file.key, key: file.key, source: source.id, format: host.id, hash: content.hash, mode: 'in-place' },
    definition,
    content,
    scope: namespace ? 'plugin' : source.scope,
    folder: '',
    uid: uidOf(`skill ${homeKey(transaction.context, source.scope)} ${source.id}`, file.key),
  });
  const category = plainLine(namespace ?? /^(.+):/.exec(name)?.[1] ?? NO_CATEGORY);
  const domain = definition.metadata.domain ?? category;
  Object.assign(agent, { kind: 'skill', id: name, name, path: file.path, category, domain, clients: [] });
  Object.assign(agent.internal, { listed, entry, denied, conditional, pluginRoot: namespace && source.root });
  if (alias) agent.internal.aliases?.push(alias);
  if (definition.modelOnly) agent.internal.modelOnly = true;
  agent.manual_only ||= loaded.manualOnly === true;
  agent.listing_token_estimate = entry ? estimateTokens(`${entry}\n`) : 0;
  if (entry && !conditional) agent.internal.listingBytes = requestBytes(`${entry}\n`);
  return agent;
}

/** Of skills with one name, the one that the host loads keeps it, or else another client's. The others get qualified ids. */
function shareOutIds(records: IndexedAgent[]): void {
  const byName = Map.groupBy(records, ({ id }) => id);
  const losers = [...byName.values()].flatMap((group) => {
    const winner =
      group.find(({ internal }) => internal.listed) ?? group.find(({ clients }) => clients?.length) ?? group[0];
    return group.filter((record) => record !== winner);
  });
  qualify(losers, new Set(byName.keys()));
  for (const record of records) {
    record.name = record.id;
    const others = Object.entries(record.internal.names ?? {}).filter(([, name]) => name !== record.id);
    record.internal.names = others.length > 0 ? Object.fromEntries(others) : undefined;
  }
}

function resolve(transaction: Transaction): Skills {
  const { context, fingerprint } = transaction;
  const skipped = new Set<string>();
  const bySource = new Map<string, Found[]>();
  const skills = new Map<string, ResolvedAgent>();
  const skillsOf = (source: SkillSource): Found[] => {
    const key = `${source.id} ${source.location}`;
    return bySource.getOrInsertComputed(key, () => readSource(source, transaction, skipped));
  };
  for (const client of CLIENTS) {
    const all = client.skills?.sources(context, fingerprint).flatMap(skillsOf) ?? [];
    // A file that two paths lead to counts under the first.
    const found = [...Map.groupBy(all, ({ identity }) => identity).values()].map(([first]) => first as Found);
    for (const [at, loaded] of client.skills?.load(found, context, fingerprint).entries() ?? []) {
      const skill = found[at] as Found;
      const { definition, source } = skill;
      const { agent } = skills.getOrInsertComputed(skill.identity, () => ({
        agent: recordOf(skill, loaded, transaction),
        definition,
        metadata: definition.metadata,
        namespace: source.namespace,
      }));
      if (loaded.isPassedOver) continue;
      agent.clients?.push(client.id);
      agent.internal.names = { ...agent.internal.names, [client.id]: loaded.name };
    }
  }
  shareOutIds([...skills.values()].map(({ agent }) => agent));
  return { skills: [...skills.values()], skipped: [...skipped] };
}

const resolved = new WeakMap<Transaction, Skills>();

/** The skills and slash commands that any client finds here. They are read where they lie, and no home holds them. */
export function resolveSkills(transaction: Transaction): Skills {
  const { skills, skipped } = resolved.getOrInsertComputed(transaction, () => resolve(transaction));
  // Settings are applied to the records afterwards, so each caller gets its own.
  const copy = ({ agent, ...rest }: ResolvedAgent): ResolvedAgent => ({
    ...rest,
    agent: { ...agent, internal: { ...agent.internal } },
  });
  return { skills: skills.map(copy), skipped };
}
