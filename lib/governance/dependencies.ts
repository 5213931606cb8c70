import type { Directory } from '../catalog/directory.ts';
import type { IndexedAgent } from '../catalog/record.ts';
import { host } from '../clients/host.ts';

export interface DependencyNode {
  id: string;
  /** `repeated`: its dependencies are shown elsewhere in the tree. `truncated`: the tree is too deep to go on. */
  state: 'ok' | 'deprecated' | 'missing' | 'ambiguous' | 'built-in' | 'circular' | 'repeated' | 'truncated';
  dependencies: DependencyNode[];
}

const MAX_DEPTH = 50;

/** The agents that one depends on, where each name means exactly one. */
export function dependenciesOf(agent: IndexedAgent, directory: Directory): IndexedAgent[] {
  return (agent.dependencies ?? [])
    .map((name) => directory.exact(name))
    .flatMap((found) => (found.length === 1 ? found : []));
}

export function unresolvedState(name: string, directory: Directory): 'missing' | 'ambiguous' | 'built-in' | undefined {
  const { length } = directory.exact(name);
  if (length === 1) return undefined;
  return host.builtInAgents.includes(name) ? 'built-in' : length === 0 ? 'missing' : 'ambiguous';
}

export function dependencyTree(root: IndexedAgent, directory: Directory): DependencyNode[] {
  const expanded = new Set<IndexedAgent>();
  const expand = (agent: IndexedAgent, above: IndexedAgent[]): DependencyNode[] => {
    expanded.add(agent);
    const path = [...above, agent];
    return (agent.dependencies ?? []).map((name): DependencyNode => {
      const [next] = directory.exact(name);
      const unresolved = unresolvedState(name, directory);
      if (unresolved || !next) return { id: name, state: unresolved ?? 'missing', dependencies: [] };
      if (path.includes(next)) return { id: next.id, state: 'circular', dependencies: [] };
      if (next.dependencies?.length && expanded.has(next)) return { id: next.id, state: 'repeated', dependencies: [] };
      if (path.length >= MAX_DEPTH) return { id: next.id, state: 'truncated', dependencies: [] };
      return {
        id: next.id,
        state: next.status === 'deprecated' ? 'deprecated' : 'ok',
        dependencies: expand(next, path),
      };
    });
  };
  return expand(root, []);
}

/** Who needs an agent, nearest first. `via` is the dependency through which an indirect one does. */
export function dependantsOf(root: IndexedAgent, directory: Directory): { id: string; via?: string }[] {
  const edges = directory.agents.flatMap((agent) =>
    dependenciesOf(agent, directory).map((needed) => ({ agent, needed })),
  );
  const needing = Map.groupBy(edges, ({ needed }) => needed);
  const reached = new Map<IndexedAgent, IndexedAgent>([[root, root]]);
  for (const current of reached.keys()) {
    for (const { agent } of needing.get(current) ?? []) if (!reached.has(agent)) reached.set(agent, current);
  }
  return [...reached].slice(1).map(([agent, via]) => ({ id: agent.id, via: via === root ? undefined : via.id }));
}

/** Cycles that share no agent, each ending with its first agent again. A depth-first search with its own stack. */
export function findCycles(agents: IndexedAgent[], directory: Directory): IndexedAgent[][] {
  const cycles: IndexedAgent[][] = [];
  const seen = new Set<IndexedAgent>();
  for (const start of agents) {
    const stack: { agent: IndexedAgent; waiting: IndexedAgent[]; lastReported: number }[] = [];
    const depthOf = new Map<IndexedAgent, number>();
    const enter = (agent: IndexedAgent): void => {
      if (seen.has(agent)) return;
      seen.add(agent);
      depthOf.set(agent, stack.length);
      stack.push({ agent, waiting: dependenciesOf(agent, directory), lastReported: stack.at(-1)?.lastReported ?? -1 });
    };
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.waiting.pop();
      const depth = next && depthOf.get(next);
      if (!next) {
        depthOf.delete(top.agent);
        stack.pop();
      } else if (depth === undefined) {
        enter(next);
      } else if (depth > top.lastReported) {
        const frames = stack.slice(depth);
        cycles.push([...frames.map(({ agent }) => agent), next]);
        for (const [offset, frame] of frames.entries()) frame.lastReported = depth + offset;
      }
    }
  }
  return cycles;
}
