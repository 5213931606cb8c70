import { serveHook } from './serve-hook.ts';
import { sessionHook } from './start-hook.ts';

export const main = (): Promise<never> => serveHook(() => sessionHook);
