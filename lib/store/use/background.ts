import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';

/** Starts an update that outlives this process. It has none of our pipes, since the client waits for those to close. */
export function updateUseInBackground({ packageRoot, env, project }: Context): void {
  const { BUN_JSC_useJIT: _, ...withJit } = env;
  const command = [process.execPath, '--no-env-file', join(packageRoot, 'lib/store/use/update-main.ts'), project ?? ''];
  Bun.spawn(command, { cwd: packageRoot, env: withJit, stdio: ['ignore', 'ignore', 'ignore'], detached: true }).unref();
}
