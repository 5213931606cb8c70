// The mod. It runs inside Claude Code, with no Bun or Node API, so all that it imports must be pure.
import type { On } from '../lib/host/mod/api.ts';
import { hookCalls } from '../lib/host/mod/calls.ts';
import { Conversation } from '../lib/host/mod/conversation.ts';
import { hookListings } from '../lib/host/mod/listings.ts';
import { hookRuns } from '../lib/host/mod/runs.ts';
import { hookStart } from '../lib/host/mod/start.ts';
import { hookTools } from '../lib/host/mod/tools.ts';
import { hookUserHooks } from '../lib/host/mod/user-hooks.ts';

export function register(on: On): void {
  const conversation = new Conversation();
  hookStart(on, conversation);
  hookListings(on, conversation);
  hookCalls(on, conversation);
  hookUserHooks(on, conversation);
  hookRuns(on, conversation);
  hookTools(on, conversation);
}
