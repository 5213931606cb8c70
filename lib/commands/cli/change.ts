import type { TransactionOptions } from '../../store/open.ts';
import { transact } from '../../store/transact.ts';
import type { Transaction } from '../../store/transaction.ts';
import { type Invocation, isDryRun, UsageError } from './command.ts';
import { dim, renderLines } from './style.ts';

/** Runs a command's work under the lock, or with `--dry-run` in memory. */
export function change<T>(
  invocation: Invocation,
  work: (transaction: Transaction) => T,
  options: TransactionOptions = {},
): T {
  const defaults = { dryRun: isDryRun(invocation), mayWriteProject: true };
  const { value, notices } = transact(invocation.context, { ...defaults, ...options }, work);
  for (const notice of notices) invocation.warn(notice);
  return value;
}

/** "Moved", or under `--dry-run` "Would move". */
export function did(dryRun: boolean, past: string, present: string): string {
  return dryRun ? `Would ${present}` : past;
}

export function dryRunNote(invocation: Invocation): string[] {
  return isDryRun(invocation) ? [dim('Dry run: nothing was changed.')] : [];
}

/** Shows a plan and asks. With `--yes` or `--dry-run` there is nothing to ask; with no terminal, nobody. */
export async function confirmed(invocation: Invocation, question: string, plan: () => string[]): Promise<boolean> {
  const { flags, terminal } = invocation;
  if (flags.yes || isDryRun(invocation)) return true;
  if (!terminal.canAsk() || flags.json)
    throw new UsageError('There is no terminal to confirm on. Add --yes to go ahead, or --dry-run to see the plan.');
  terminal.out(renderLines(plan(), terminal.color));
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message: question })) === true;
}
