import type { Context } from './context.ts';

/**
 * Starts Bun with these arguments, in a process that outlives this one. It has none of our pipes, since a client waits
 * for those to close. A failure to start is ignored: whatever runs this way can wait for the next chance.
 */
export function spawnDetached(
  { env, packageRoot }: Pick<Context, 'env' | 'packageRoot'>,
  args: string[],
  input?: string,
): void {
  // Hooks run with the just-in-time compiler off, which a long job cannot afford.
  const usual = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('BUN_JSC_')));
  try {
    Bun.spawn([process.execPath, '--no-env-file', ...args], {
      // In a project's folder Bun would obey that project's bunfig.toml.
      cwd: packageRoot,
      env: usual,
      stdio: [input === undefined ? 'ignore' : new Blob([input]), 'ignore', 'ignore'],
      detached: true,
      windowsHide: true,
    }).unref();
  } catch (error) {
    if (env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
}
