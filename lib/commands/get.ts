import { readFileSync } from 'node:fs';
import { Directory } from '../catalog/directory.ts';
import { publicAgent } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import { decode } from '../platform/decode.ts';
import { recordUsage } from '../store/state/usage.ts';
import { ANY, defineCommand, UsageError } from './cli/command.ts';
import { KIND_OPTION, openRegistryIndex } from './cli/shared.ts';
import { bold, dim, figure } from './cli/style.ts';

export const command = defineCommand({
  usage: 'NAME',
  arity: [1, ANY],
  details: 'NAME is an id or a name, or a part of one that only one agent has, in any case.',
  options: { raw: { help: "Print the file's bytes, and nothing else" }, ...KIND_OPTION },
  async run(invocation) {
    const { args, flags, context, warn } = invocation;
    if (flags.raw && flags.json) throw new UsageError('Give --raw or --json, not both.');
    const [index, name] = [await openRegistryIndex(invocation), args.join(' ')];
    const { kind = 'agent' } = flags;
    const agent = (kind !== 'all' && index.byId(name, kind)) || new Directory(index.agents(kind), kind).one(name);
    const bytes = readFileSync(agent.path);
    if (flags.raw) return { bytes, count: 1 };

    recordUsage(context, [{ event: 'read', agent: agent.internal.uid }]);
    if (agent.status === 'deprecated') warn(`"${agent.id}" is deprecated.`);
    const content = host.expand(decode(bytes), agent);
    const facts = `${agent.scope}${agent.kind === 'skill' ? ' skill' : ''} · ${agent.category} · about ${figure(agent.token_estimate)} tokens`;
    return {
      count: 1,
      json: { ...publicAgent(agent), content },
      lines: () => [`${bold(agent.id)}  ${dim(facts)}`, '', ...content.trimEnd().split('\n')],
    };
  },
});
