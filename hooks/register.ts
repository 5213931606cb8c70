// The mod. It runs inside Claude Code, with no Bun or Node API, so all that it imports must be pure.
import type { On } from '../lib/clients/claude/mod/api.ts';
import { hookCalls } from '../lib/clients/claude/mod/calls.ts';
import { Conversation } from '../lib/clients/claude/mod/conversation.ts';
import { hookListings } from '../lib/clients/claude/mod/listings.ts';
import { hookRuns } from '../lib/clients/claude/mod/runs.ts';
import { hookStart } from '../lib/clients/claude/mod/start.ts';
import { hookTools } from '../lib/clients/claude/mod/tools.ts';
import { hookUserHooks } from '../lib/clients/claude/mod/user-hooks.ts';

export function register(on: On): void {
  const conversation = new Conversation();
  hookStart(on, conversation);
  hookListings(on, conversation);
  hookCalls(on, conversation);
  hookUserHooks(on, conversation);
  hookRuns(on, conversation);
  hookTools(on, conversation);
}
