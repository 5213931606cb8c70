import { promptHook } from './prompt-hook.ts';
import { serveHook } from './serve-hook.ts';

export { isCurrent } from '../compiled/load.ts';

export const main = (): Promise<never> => serveHook(() => promptHook);
