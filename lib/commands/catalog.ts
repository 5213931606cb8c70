import { resolve } from 'node:path';
import { catalogAgents, defaultCatalogPath, readCatalog, renderCatalog } from '../governance/catalog.ts';
import { RegistryError } from '../platform/errors.ts';
import { writeAtomic } from '../platform/files.ts';
import { count } from '../platform/text.ts';
import { agentsOf, assembleFleet } from '../store/resolve/fleet.ts';
import { inspect } from '../store/transact.ts';
import { did, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, isDryRun } from './cli/command.ts';

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: "It covers the project's agents, or all of yours where the project has none.",
  options: { output: { short: 'o', value: 'FILE', help: 'Write it here instead; "-" prints it' }, ...DRY_RUN },
  run(invocation) {
    const { context } = invocation;
    const transaction = inspect(context);
    for (const warning of transaction.warnings) invocation.warn(warning);
    // The file is meant to be committed, so it leaves out the agents that git ignores.
    const agents = catalogAgents(agentsOf(assembleFleet(transaction).stored.filter(({ entry }) => !entry.ignored)));
    const text = renderCatalog(agents, transaction.settings.domains);
    const output = invocation.flags.output;
    if (output === '-') return { bytes: Buffer.from(text), count: agents.length };

    const path = output ? resolve(context.cwd, output) : defaultCatalogPath(context);
    const existing = readCatalog(path);
    if (existing?.text.trim() && !existing.generated)
      throw new RegistryError(
        `${path} was not made by this command, so it is left as it is. Move it, or give --output.`,
      );
    const changed = existing?.text !== text;
    if (changed && !isDryRun(invocation)) writeAtomic(path, text);
    const line = changed
      ? `${did(isDryRun(invocation), 'Wrote', 'write')} ${path}, with ${count(agents.length, 'agent')}.`
      : `${path} is up to date.`;
    return {
      json: { path, agents: agents.length, changed },
      count: agents.length,
      lines: () => [line, ...dryRunNote(invocation)],
    };
  },
});
