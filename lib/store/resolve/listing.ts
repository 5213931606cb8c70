// Works out what Claude Code's agent listing holds, and what that costs.

import type { IndexedAgent, Listed } from '../../catalog/record.ts';
import { hostFiles } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { decode } from '../../platform/decode.ts';
import { compareText, estimateTokens } from '../../platform/text.ts';
import type { ParsedFile } from '../home/parse-file.ts';
import type { SourceState } from '../sync/source-state.ts';
import { isDroppedFrom, listedAs, rankOf } from './describe.ts';
import type { Reserved } from './naming.ts';
import type { ResolvedAgent } from './resolved-agent.ts';
import { requestBytes, sum } from './totals.ts';

export interface ListingCost {
  bytes: number;
  token_estimate: number;
}

interface Unregistered {
  parsed: ParsedFile;
  name: string;
  rank: number;
}

/** The agents that Claude Code loads and we do not hold. Of several with one name, the one that it prefers. */
function unregisteredAgents(sources: SourceState[]): Unregistered[] {
  const all = sources.flatMap(({ upstream, home, unregistered }) => {
    const rank = rankOf(upstream.namespace ? 'plugin' : upstream.scope, upstream.id, home.distance);
    return unregistered.flatMap((parsed) => {
      const { file, definition } = parsed;
      const name = listedAs(upstream, file.key, definition)?.name;
      return name && !isDroppedFrom(upstream, definition) ? { parsed, name, rank } : [];
    });
  });
  all.sort((a, b) => b.rank - a.rank || compareText(a.parsed.file.key, b.parsed.file.key));
  return [...new Map(all.map((agent) => [agent.name, agent])).values()];
}

/** The names of agents that Claude Code loads and we do not hold. */
export function reservedNames(sources: SourceState[]): Reserved {
  return new Map(unregisteredAgents(sources).map(({ name, rank }) => [name, rank]));
}

/** What the lines of those agents cost, less any whose name goes to one of `agents`. Call it after `settleListing`. */
export function unregisteredCost(sources: SourceState[], agents: IndexedAgent[]): ListingCost {
  const ours = new Set(agents.map(({ internal }) => internal.native && internal.listed?.name));
  const lines = unregisteredAgents(sources)
    .filter(({ name }) => !ours.has(name))
    .map(({ name, parsed }) =>
      parsed.remember(`line ${name}`, () => hostFiles.listingLine(name, parsed.definition, decode(parsed.bytes))),
    );
  return { bytes: sum(lines, requestBytes), token_estimate: sum(lines, estimateTokens) };
}

/**
 * Settles which agents the client runs itself, and what each listed name costs. `members` are in order of rank, and
 * `generated` tells, by uid, how the generated files are listed.
 */
export function settleListing(
  { members, reserved }: { members: ResolvedAgent[]; reserved: Reserved },
  generated = new Map<string, Listed>(),
): void {
  const [charged, loaded] = [new Set<string>(), new Set<string>()];
  const vacant = new Set(members.map(({ agent }) => agent.excluded && agent.internal.listed?.name));
  for (const { agent } of members) {
    const { internal, declared_name } = agent;
    const listed = generated.get(internal.uid) ?? internal.listed;
    const name = listed?.name ?? declared_name;
    const isOutranked = (reserved.get(name) ?? Number.POSITIVE_INFINITY) <= internal.rank;
    const isOthers = isOutranked || host.builtInAgents.includes(name);
    internal.listed = isOthers ? undefined : listed;
    // The client lists one agent of a name, so only that one can be saved.
    if (isOthers || charged.has(name)) internal.listingBytes = 0;
    if (internal.listingBytes > 0) charged.add(name);
    const isGenerated = generated.has(internal.uid);
    // A placeholder takes one line, however many the description has.
    if (isGenerated && !agent.pinned) internal.lines = undefined;
    const runs = listed && !isOutranked && !loaded.has(name) && (isGenerated || !internal.clientDrops);
    if (runs) loaded.add(name);
    else if (!agent.excluded) internal.unserved = true;
    if (internal.unserved && vacant.delete(name)) internal.standsIn = true;
    if (runs && !isOthers) Object.assign(internal, { native: true, generated: isGenerated || undefined });
  }
}
