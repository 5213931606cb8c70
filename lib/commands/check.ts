import { resolve } from 'node:path';
import { defaultCatalogPath } from '../governance/catalog.ts';
import { checkFleet } from '../governance/check.ts';
import type { Finding } from '../governance/finding.ts';
import { count } from '../platform/text.ts';
import { inspect } from '../store/transact.ts';
import { defineCommand } from './cli/command.ts';
import { atMost, dim, red, yellow } from './cli/style.ts';

const MOST_OF_A_KIND = 25;

function describe(findings: Finding[], label: string): string[] {
  return [...Map.groupBy(findings, ({ code }) => code).values()].flatMap((group) => {
    const lines = group.map(
      ({ code, message, path }) =>
        `${label} ${code}: ${message}${path && !message.includes(path) ? dim(` (${path})`) : ''}`,
    );
    return atMost(lines, MOST_OF_A_KIND);
  });
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'It reads agent and skill files too, registered or not. It exits 1 on errors, and writes nothing.',
  options: {
    project: { short: 'p', help: "Only the project's agents, as a teammate would find them" },
    strict: { help: 'Exit 1 on warnings too' },
    catalog: { value: 'FILE', help: 'The catalogue to compare (default: AGENT_REGISTRY.md in the project)' },
  },
  run(invocation) {
    const { context, flags } = invocation;
    const catalog = invocation.flags.catalog;
    const report = checkFleet(
      inspect(context),
      catalog ? resolve(context.cwd, catalog) : defaultCatalogPath(context),
      flags.project === true,
    );
    const { errors, warnings } = report;
    const lines = (): string[] => [
      ...describe(errors, red('error')),
      ...describe(warnings, yellow('warning')),
      `${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}.`,
    ];
    const fails = errors.length > 0 || (flags.strict && warnings.length > 0);
    return { json: report, count: errors.length + warnings.length, status: fails ? 1 : 0, lines };
  },
});
