import { serveHook } from './serve-hook.ts';
import { sessionHook } from './session-hook.ts';

export const main = (): Promise<never> => serveHook(() => sessionHook);
