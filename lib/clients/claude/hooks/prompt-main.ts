import { promptHook } from './prompt-hook.ts';
import { serveHook } from './serve-hook.ts';

export { isCurrent } from '../../../platform/compiled/load.ts';

export const main = (): Promise<never> => serveHook(() => promptHook);
