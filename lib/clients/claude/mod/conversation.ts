// What the mod keeps of the conversation. The client takes about 1 ms to load each KB of a mod, so Bun decides all else.
import type { Engine } from './api.ts';
import type { Answered, Prompted } from './protocol.ts';

export const conversation = {
  /** No policy keeps the mod from the listings' text. */
  canRewrite: false,
  started: undefined as Promise<Answered<'start'> | undefined> | undefined,
  hasTool: false,
  hides: false,
  last: undefined as Prompted | undefined,
  /** Text for Claude, to go with the next prompt. */
  owed: [] as string[],
  /** Gives the descriptions back once Bun is lost. Returns what Claude should read now. */
  reveal: (): string => '',
};

export function setTool($: Engine, hasTool: boolean): void {
  if (hasTool === conversation.hasTool) return;
  conversation.hasTool = hasTool;
  $.ui.invalidate('tool.list');
  // Only this is asked again in time for the request that is being made.
  $.ui.invalidate('tool.offer');
}
