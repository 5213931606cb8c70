import { serveMod } from '../bridge/bridge.ts';
import { serveHook } from './serve-hook.ts';
import { startHook } from './start-hook.ts';

/** The start hook and the mod's bridge share most of their code, so they are compiled as one program. */
export const main = ([role, form]: string[]): Promise<never> =>
  role === 'bridge' ? serveMod(form === 'compiled') : serveHook(() => startHook);
