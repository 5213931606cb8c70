import { keepInstallWorking } from '../setup/upkeep.ts';
import { serveHook } from './serve-hook.ts';
import { startHook } from './start-hook.ts';

export const main = (): Promise<never> =>
  serveHook(() => (input, context) => {
    keepInstallWorking(context);
    return startHook(input, context);
  });
