import { isatty } from 'node:tty';
import { confirm } from '@clack/prompts';
import type { Say } from '../../clients/client-setup.ts';
import { clientSetups, HOST } from '../../clients/setups.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { runtimePath } from '../../platform/runtime.ts';
import type { InstallOptions } from './options.js';

export const canAsk = (options: InstallOptions): boolean => !options.yes && !options.join && isatty(0) && isatty(1);

const ask = async (message: string): Promise<boolean> => (await confirm({ message })) === true;

/** The clients that were named or are served already. With none named, a user at a terminal is offered those found. */
export async function chooseClients(context: Context, options: InstallOptions): Promise<string[]> {
  const chosen = [...(options.client ?? [HOST])];
  const mayOffer = !options.client && !options['dry-run'] && canAsk(options);
  for (const { name, setup } of clientSetups()) {
    if (name === HOST || chosen.includes(name)) continue;
    const isOffered = mayOffer && setup.isPresent(context);
    if (setup.isInstalled(context) || (isOffered && (await ask(`Set it up for ${name} too?`)))) chosen.push(name);
  }
  return chosen;
}

/** Has each client load the copy in `root`. One that fails does not stop the next. Returns whether all went well. */
export async function setUpClients(
  names: string[],
  root: string,
  { context, options, say }: { context: Context; options: InstallOptions; say: Say },
): Promise<boolean> {
  let isWell = true;
  for (const { name, setup } of clientSetups().filter(({ name }) => names.includes(name))) {
    try {
      await setup.install({
        context,
        root,
        bun: runtimePath(context),
        dryRun: options['dry-run'] === true,
        say,
        confirm: async (question) => options.yes === true || (canAsk(options) && ask(question)),
      });
    } catch (error) {
      console.error(`install.sh: ${name} was not set up. ${describeError(error)}`);
      isWell = false;
    }
  }
  return isWell;
}
