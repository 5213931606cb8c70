import { Directory } from '../../catalog/directory.ts';
import { metadataSchema, readMetadata } from '../../catalog/metadata.ts';
import { hostFiles } from '../../clients/clients.ts';
import { plainLine } from '../../platform/text.ts';
import { isTrusted, type Settings } from '../settings/settings.ts';
import { readProbes, staleness } from '../state/probes.ts';
import type { Transaction } from '../transaction.ts';
import { Exclusion } from './exclusion.ts';
import type { ResolvedAgent } from './resolved-agent.ts';

/** Lays the user's metadata over the files'. Returns the names that match no agent. */
export function applyOverrides(members: ResolvedAgent[], overrides: Settings['overrides']): string[] {
  const directory = new Directory(members.map(({ agent }) => agent));
  const byAgent = new Map(members.map((member) => [member.agent, member]));
  return Object.entries(overrides).flatMap(([name, { team, ...fields }]) => {
    const { metadata, faults } = readMetadata((field) => fields[field]);
    const unknown = Object.keys(fields).filter((field) => !(field in metadataSchema.shape));
    const allFaults = [...faults, ...unknown.map((field) => `${plainLine(field)}: not a metadata field`)];
    const targets = directory.exact(name);
    for (const agent of targets) {
      const member = byAgent.get(agent) as ResolvedAgent;
      const routing = (member.metadata.routing || metadata.routing) && {
        ...member.metadata.routing,
        ...metadata.routing,
      };
      member.metadata = { ...member.metadata, ...metadata, routing };
      Object.assign(agent, member.metadata, typeof team === 'string' ? { team: plainLine(team) } : {});
      // An override that mends a field also settles that field's fault.
      const left = (agent.internal.faults ?? []).filter((fault) => !(fault.replace(/\W.*/, '') in metadata));
      const all = [...left, ...allFaults.map((fault) => `override ${fault}`)];
      agent.internal.faults = all.length > 0 ? all : undefined;
    }
    return targets.length > 0 ? [] : name;
  });
}

/** Applies what the user owns: overrides, teams, pins, exclusions, trust and deny rules. Returns what named no agent. */
export function applySettings(members: ResolvedAgent[], transaction: Transaction): string[] {
  const { settings, homeSettings, context, fingerprint } = transaction;
  const strays = [homeSettings.user, homeSettings.project]
    .flatMap((home) => applyOverrides(members, home?.values.overrides ?? {}))
    .map((name) => `the override for "${name}"`);
  const exclusion = new Exclusion(
    members.map(({ agent }) => agent),
    settings,
    context,
  );
  const { directory } = exclusion;
  for (const home of [homeSettings.user, homeSettings.project]) {
    for (const agent of exclusion.disabledBy(home?.values)) agent.excluded = true;
  }
  for (const name of settings.pins) {
    const pinned = exclusion.pinnedBy(name);
    for (const agent of pinned) agent.pinned = !agent.excluded;
    if (pinned.length === 0 && exclusion.withoutPlace(name) !== undefined) strays.push(`the pin "${name}"`);
  }
  for (const [id, team] of Object.entries(settings.teams)) {
    for (const agent of team.members.flatMap(({ name }) => directory.exact(name))) {
      if (agent.kind === 'agent') agent.team ??= id;
    }
  }

  const isDenied = hostFiles.deniedAgents(context, fingerprint);
  const probes = readProbes(context, fingerprint);
  for (const { agent } of members) {
    const probe = probes[agent.internal.uid];
    if (probe?.missing.length === 0 && !(Date.parse(agent.verified_at ?? '') > Date.parse(probe.at)))
      agent.verified_at = probe.at;
    agent.internal.stale = staleness(agent, probe, settings.max_age_days);
    if (agent.kind === 'skill') continue;
    if (isDenied(agent)) agent.internal.denied = true;
    if (isTrusted(agent.source, agent.scope, settings)) agent.internal.trusted = true;
  }
  return strays;
}
