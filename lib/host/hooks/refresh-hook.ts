import { isSwitchedOn } from '../../platform/context.ts';
import { currentIndex } from '../../store/index/current.ts';
import type { Hook } from './serve-hook.ts';

/** Picks up changed files at the end of a turn, where no mod does. */
export const refreshHook: Hook = async (_, context) => {
  if (!isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) await currentIndex(context);
  return undefined;
};
