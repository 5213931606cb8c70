import { keepPluginBun } from '../../../platform/runtime.ts';
import { serveHook } from './serve-hook.ts';
import { startHook } from './start-hook.ts';

export const main = (): Promise<never> =>
  serveHook(() => (input, context) => {
    keepPluginBun(context);
    return startHook(input, context);
  });
