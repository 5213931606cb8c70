import { join } from 'node:path';
import type { IndexedAgent } from '../catalog/record.ts';
import { TIER_NAMES, TIERS } from '../catalog/tiers.ts';
import { confine } from '../platform/boundary.ts';
import type { Context } from '../platform/context.ts';
import { decode } from '../platform/decode.ts';
import { readIfFile } from '../platform/files.ts';
import { compareText, count } from '../platform/text.ts';
import { refuseNewer } from '../platform/versions.ts';
import { domainKey, domainsOf } from './filter.ts';

const CATALOG_VERSION = 1;
const MARK = /^<!-- Made by `agent-registry catalog`, format (\d+)\./;

export function defaultCatalogPath(context: Context): string {
  return confine(join(context.project ?? context.cwd, 'AGENT_REGISTRY.md'), context.project);
}

/** The file at a catalogue's path, and whether we made it. */
export function readCatalog(path: string): { text: string; generated: boolean } | undefined {
  const bytes = readIfFile(path);
  if (!bytes) return undefined;
  const text = decode(bytes);
  const version = MARK.exec(text)?.[1];
  refuseNewer(path, { version }, CATALOG_VERSION);
  return { text, generated: version !== undefined };
}

/** A project's catalogue holds only its own agents, so that it is the same on every machine. Runtime agents come and go. */
export function catalogAgents(agents: IndexedAgent[]): IndexedAgent[] {
  const lasting = agents.filter(({ runtime, scope }) => !runtime && scope !== 'package');
  return lasting.some(({ scope }) => scope === 'project')
    ? lasting.filter(({ scope }) => scope === 'project')
    : lasting;
}

const escaped = (text: string): string =>
  text.replace(/[\\`*_[\]<>|#&~$]|(?<=:)\/(?=\/)/g, '\\$&').replace(/\s+/g, ' ');

function table(head: string[], rows: (string | number)[][]): string[] {
  const line = (cells: (string | number)[]): string => `| ${cells.map((cell) => escaped(String(cell))).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line), ''];
}

function flags({ safety_critical, isolated, manual_only }: IndexedAgent): string {
  return [safety_critical && 'safety-critical', isolated && 'isolated', manual_only && 'manual only']
    .filter(Boolean)
    .join(', ');
}

function gaps(agents: IndexedAgent[], declared: string[]): string[] {
  const pairs = agents.flatMap((agent) =>
    [...new Set(domainsOf(agent).map(domainKey))].map((domain) => ({ domain, agent })),
  );
  const covering = Map.groupBy(pairs, ({ domain }) => domain);
  return [...new Set([...declared.map(domainKey), ...covering.keys()])].sort(compareText).flatMap((domain) => {
    const all = (covering.get(domain) ?? []).map(({ agent }) => agent);
    const active = all.filter(({ status }) => status === 'active');
    const [only] = active;
    if (all.length === 0) return `- ${escaped(domain)}: no agent`;
    if (!only) return `- ${escaped(domain)}: no active agent`;
    if (!active.some((agent) => domainKey(agent.domain) === domain))
      return `- ${escaped(domain)}: no active agent has it as its own domain`;
    return active.length === 1 ? `- ${escaped(domain)}: rests on one agent, ${escaped(only.id)}` : [];
  });
}

/** The catalogue. It holds no date or path, so it changes only when the fleet does. */
export function renderCatalog(fleet: IndexedAgent[], declaredDomains: string[]): string {
  const agents = fleet.toSorted((a, b) => compareText(a.id, b.id));
  const domains = [...Map.groupBy(agents, (agent) => domainKey(agent.domain))].sort(([a], [b]) => compareText(a, b));
  const tiers = [...TIERS, undefined].map((tier) => [
    tier ? `${tier} ${TIER_NAMES[tier]}` : 'No tier',
    agents.filter((agent) => agent.tier === tier).length,
  ]);
  const holes = gaps(agents, declaredDomains);
  const row = (agent: IndexedAgent): string[] => [
    agent.id,
    agent.tier ?? '',
    agent.status,
    flags(agent),
    agent.dependencies?.join(', ') ?? '',
    agent.summary,
  ];
  return [
    `<!-- Made by \`agent-registry catalog\`, format ${CATALOG_VERSION}. Edits are lost when it runs again. -->`,
    ...['# Agent registry', '', `${count(agents.length, 'agent')} in ${count(domains.length, 'domain')}.`, ''],
    ...[
      '## Domains',
      '',
      ...table(
        ['Domain', 'Agents', 'Active'],
        domains.map(([name, group]) => [name, group.length, group.filter(({ status }) => status === 'active').length]),
      ),
    ],
    ...['## Tier distribution', '', ...table(['Tier', 'Agents'], tiers)],
    ...['## Gaps in domain coverage', '', ...(holes.length > 0 ? holes : ['None.']), ''],
    ...['## Index by domain', ''],
    ...domains.flatMap(([name, group]) => [
      `### ${escaped(name)}`,
      '',
      ...table(['Agent', 'Tier', 'Status', 'Flags', 'Depends on', 'Summary'], group.map(row)),
    ]),
  ].join('\n');
}
