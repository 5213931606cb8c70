import { Directory } from '../catalog/directory.ts';
import { type DependencyNode, dependantsOf, dependencyTree } from '../governance/dependencies.ts';
import { ANY, defineCommand } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { atMost, bold, dim, yellow } from './cli/style.ts';

function draw(nodes: DependencyNode[], indent: string): string[] {
  return nodes.flatMap(({ id, state, dependencies }, at) => {
    const isLast = at === nodes.length - 1;
    return [
      `${indent}${isLast ? '└─' : '├─'} ${id}${state === 'ok' ? '' : yellow(` (${state})`)}`,
      ...draw(dependencies, indent + (isLast ? '   ' : '│  ')),
    ];
  });
}

export const command = defineCommand({
  usage: 'NAME',
  arity: [1, ANY],
  options: {},
  async run(invocation) {
    const directory = new Directory((await openRegistryIndex(invocation)).agents());
    const agent = directory.one(invocation.args.join(' '));
    const dependencies = dependencyTree(agent, directory);
    const dependants = dependantsOf(agent, directory);
    const lines = (): string[] => [
      bold(agent.id),
      ...(dependencies.length > 0 ? draw(dependencies, '') : ['  depends on no agent']),
      '',
      dependants.length > 0 ? 'Dependants:' : 'No agent depends on it.',
      ...atMost(
        dependants.map(({ id, via }) => `  ${id}${via ? dim(` (through ${via})`) : ''}`),
        50,
      ),
    ];
    return { json: { id: agent.id, dependencies, dependants }, count: dependencies.length, lines };
  },
});
