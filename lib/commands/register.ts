import { resolve } from 'node:path';
import { causeOf, RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { asProject } from '../setup/as-project.ts';
import { registerRuntime } from '../store/move/runtime-agents.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, isDryRun, UsageError } from './cli/command.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function expiryFrom(text: string, now: Date): Date {
  const [, amount, unit = ''] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  const time = amount
    ? now.getTime() + Number(amount) * (UNIT_MS[unit] ?? 0)
    : /^\d{4}-\d\d-\d\d/.test(text)
      ? Date.parse(text)
      : Number.NaN;
  if (Number.isNaN(time))
    throw new UsageError(`--expires takes a span such as 30m, 2h or 7d, or an ISO date, not "${text}".`);
  if (time <= now.getTime()) throw new UsageError(`--expires ${text} is not in the future.`);
  return new Date(time);
}

/** Stops just past the size limit, which the parser then reports. */
async function readBounded(stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.fileBytes) break;
  }
  return Buffer.concat(chunks);
}

export const command = defineCommand({
  usage: '[FILE | -]',
  arity: [0, 1],
  details: 'It is flagged "runtime", and can be called at once. When it expires it goes to the archive.',
  options: {
    expires: { value: 'WHEN', help: 'A span such as 30m, 2h or 7d, or an ISO date' },
    project: { short: 'p', help: "Keep it in the project's home" },
    ...DRY_RUN,
  },
  async run(given) {
    const invocation = given.flags.project ? { ...given, context: asProject(given.context) } : given;
    const { args, context, terminal, flags } = invocation;
    if (!args[0] && terminal.canAsk()) throw new UsageError('Name a file, or pipe the agent in.');
    const when = invocation.flags.expires;
    const expires = when === undefined ? undefined : expiryFrom(when, context.now());
    const path = args[0] && args[0] !== '-' ? resolve(context.cwd, args[0]) : undefined;
    const bytes = await readBounded(path ? Bun.file(path).stream() : terminal.stdin()).catch((error) => {
      throw new RegistryError(`${path ?? 'Standard input'}: ${causeOf(error)}`);
    });
    const agent = change(invocation, (transaction) =>
      registerRuntime(transaction, { path, bytes, expires, scope: flags.project ? 'project' : 'user' }),
    );
    const line = `${did(isDryRun(invocation), 'Registered', 'register')} the runtime agent ${agent.id}${expires ? `, until ${expires.toISOString()}` : ''}.`;
    return {
      json: { ...agent, runtime: true, expires_at: expires?.toISOString() },
      count: 1,
      lines: () => [line, ...dryRunNote(invocation)],
    };
  },
});
