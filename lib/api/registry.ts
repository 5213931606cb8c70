import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Directory } from '../catalog/directory.ts';
import { type Agent, type KindChoice, publicAgent, textPath } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import { findAgents, type SearchResult, toResult } from '../governance/discovery.ts';
import type { Filter } from '../governance/filter.ts';
import { type Route, route } from '../governance/route.ts';
import { locate } from '../platform/context.ts';
import { decode } from '../platform/decode.ts';
import { RegistryError } from '../platform/errors.ts';
import { currentIndex } from '../store/index/current.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { type CustomSource, customSource } from '../store/sources/custom.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import { sourcesInUse } from '../store/sync/source-status.ts';
import { inspect } from '../store/transact.ts';
import { AgentRegistry } from './agent-registry.ts';
import type { AgentSource } from './agent-source.ts';
import { MirroredSource } from './mirrored-source.ts';

export interface RegistryOptions {
  /** Decides the project. Default: the process's. */
  cwd?: string;
  /** `HOME` and `CLAUDE_CONFIG_DIR` decide the user's home. Default: the process's. */
  env?: Record<string, string | undefined>;
}

export interface SearchOptions extends Filter {
  top?: number;
}

export interface KindOptions {
  /** Default: `agent`. A slash command is a skill. */
  kind?: KindChoice;
}

/** The same registry that the CLI and the hooks use. Each call sees the files as they are then. */
export interface Registry {
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  route(need: string): Promise<Route>;
  /** Rejects when the name means no agent, or several. */
  get(name: string, options?: KindOptions): Promise<Agent & { content: string }>;
  list(options?: KindOptions): Promise<Agent[]>;
  /** The sources in use when it was first read. The user's agents folder comes first. */
  readonly sources: AgentRegistry;
  /** Registers a source of your own. Its `sync()` mirrors it into the user's home. */
  addSource(source: CustomSource): AgentSource;
}

/** A program may sync every source that it is given, so a project's is left out until the user has fetched it. */
function isOffered({ home, team, upstream }: SourceState, _: number, all: SourceState[]): boolean {
  const isFirst = all.find((other) => other.upstream.id === upstream.id)?.upstream === upstream;
  return isFirst && home.distance === 0 && (!team || team.mirroredCommit !== undefined);
}

export async function openRegistry({
  cwd = process.cwd(),
  env = process.env,
}: RegistryOptions = {}): Promise<Registry> {
  const context = locate(env, resolve(cwd));
  const index = async (): Promise<RegistryIndex> => (await currentIndex(context)).index;
  const opened = await index();
  const customIds = new Set<string>();
  let sources: AgentRegistry | undefined;
  const registry: Registry = {
    search: async (query, { top = 5, ...filter } = {}) =>
      findAgents(await index(), query, context.now(), { ...filter, limit: top }).found.map(toResult),
    route: async (need) => route(await index(), need, context.now()),
    list: async ({ kind } = {}) => (await index()).agents(kind).map(publicAgent),
    async get(name, { kind } = {}) {
      const agent = new Directory((await index()).agents(kind), kind).one(name);
      return { ...publicAgent(agent), content: host.expand(decode(readFileSync(textPath(agent))), agent) };
    },
    get sources() {
      if (sources) return sources;
      sources = new AgentRegistry();
      const transaction = inspect(context);
      const nearest = sourcesInUse(transaction).filter(isOffered);
      for (const { upstream } of new Set([...transaction.sources.slice(0, 1), ...nearest])) {
        sources.register(new MirroredSource(upstream, context, opened.agents()));
        if (upstream.kind === 'custom') customIds.add(upstream.id);
      }
      return sources;
    },
    addSource(custom) {
      const known = registry.sources;
      const builtIn = inspect(context).sources.some(
        ({ upstream }) => upstream.id === custom.id && upstream.kind !== 'custom',
      );
      if (builtIn) throw new RegistryError(`There is already a source named "${custom.id}".`);
      // An earlier run's mirror of it could only be read, and now gets its upstream back.
      if (customIds.delete(custom.id)) known.unregister(custom.id);
      const source = new MirroredSource(customSource(custom), context, opened.agents());
      known.register(source);
      return source;
    },
  };
  return registry;
}
