import { readFileSync } from 'node:fs';
import { Directory } from '../catalog/directory.ts';
import { type IndexedAgent, type KindChoice, publicAgent, textPath } from '../catalog/record.ts';
import { host } from '../clients/host.ts';
import { decode } from '../platform/decode.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { clientName, recordUse } from '../store/use/record.ts';
import { ANY, defineCommand, UsageError } from './cli/command.ts';
import { BOTH_KINDS_OPTION, openRegistryIndex } from './cli/shared.ts';
import { bold, dim, figure } from './cli/style.ts';

/** A whole name comes before a part of one, and either way an agent comes before a skill. */
function findOne(index: RegistryIndex, name: string, kind: KindChoice): IndexedAgent {
  const exact = (kind !== 'skill' && index.byId(name)) || (kind !== 'agent' && index.byId(name, 'skill'));
  if (exact) return exact;
  const found = new Directory(index.agents(kind)).loose(name);
  const agents = found.filter((item) => item.kind === 'agent');
  return new Directory(agents.length > 0 ? agents : index.agents(kind), kind).one(name);
}

export const command = defineCommand({
  usage: 'NAME',
  arity: [1, ANY],
  details:
    'NAME is an id or a name, or a part of one that only one has, in any case. Of an agent and a skill with one name, the agent is printed.',
  options: { raw: { help: "Print the file's bytes, and nothing else" }, ...BOTH_KINDS_OPTION },
  async run(invocation) {
    const { args, flags, context, warn } = invocation;
    if (flags.raw && flags.json) throw new UsageError('Give --raw or --json, not both.');
    const [index, name] = [await openRegistryIndex(invocation), args.join(' ')];
    const agent = findOne(index, name, flags.kind ?? 'all');
    const bytes = readFileSync(textPath(agent));
    if (flags.raw) return { bytes, count: 1 };

    await recordUse(context, [{ event: 'used', kind: agent.kind, name: clientName(agent) }]);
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
