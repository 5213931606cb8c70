import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { spawnDetached } from '../../platform/spawn.ts';

export function updateUseInBackground(context: Context): void {
  spawnDetached(context, [join(context.packageRoot, 'lib/store/use/update-main.ts'), context.project ?? '']);
}
