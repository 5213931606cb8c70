import { Directory } from '../catalog/directory.ts';
import { hostSetup } from '../clients/setups.ts';
import { probeAgent } from '../governance/probe.ts';
import { agentsOf, assembleFleet } from '../store/resolve/fleet.ts';
import { type Probes, recordProbes } from '../store/state/probes.ts';
import { inspect } from '../store/transact.ts';
import { change, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand } from './cli/command.ts';
import { bold, green, pad, red, yellow } from './cli/style.ts';

const PAINT = { verified: green, ok: green, failed: red, missing: red, unverifiable: yellow, unknown: yellow };

export const command = defineCommand({
  usage: '[NAME…]',
  arity: [0, ANY],
  details:
    'It looks for commands on PATH, environment variables, MCP servers, skills and active services, and records when. An agent that lacks something is stale until a probe passes. It opens no connection, and runs nothing from an agent file.',
  options: DRY_RUN,
  run(invocation) {
    const { context, args } = invocation;
    const { members } = assembleFleet(inspect(context));
    const directory = new Directory(agentsOf(members));
    const named = new Set(args.map((name) => directory.one(name)));
    const machine = hostSetup().machine(context);
    const probed = members
      .filter(({ agent }) => args.length === 0 || named.has(agent))
      .map((member) => ({ uid: member.agent.internal.uid, result: probeAgent(member, machine) }))
      .filter(({ result }) => args.length > 0 || result.checks.length > 0);

    const at = context.now().toISOString();
    const probes: Probes = {};
    for (const { uid, result } of probed.filter((item) => item.result.status !== 'unverifiable')) {
      probes[uid] = {
        at,
        missing: result.checks.filter((check) => check.result === 'missing').map(({ kind, name }) => `${kind} ${name}`),
      };
    }
    change(invocation, (transaction) => transaction.dryRun || recordProbes(context, probes), {
      mayWriteProject: false,
    });
    const agents = probed.map(({ result }) => result);
    const lines = agents.flatMap(({ agent_id, status, checks }) => [
      `${bold(agent_id)}  ${PAINT[status](status)}${checks.length === 0 ? ': it declares nothing to verify' : ''}`,
      ...checks.map(({ kind, name, result }) => `  ${PAINT[result](pad(result, 9))}${kind} ${name}`),
    ]);
    return {
      json: { at, agents },
      count: agents.length,
      lines: () => [
        ...(lines.length > 0 ? lines : ['No agent declares anything to verify.']),
        ...dryRunNote(invocation),
      ],
    };
  },
});
