import { serveHook } from './serve-hook.ts';
import { startHook } from './start-hook.ts';

export const main = (): Promise<never> => serveHook(() => startHook);
