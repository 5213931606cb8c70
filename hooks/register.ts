// The mod. It runs inside Claude Code, with no Bun or Node API, so all that it imports must be pure.
import type { On } from '../lib/clients/claude/mod/api.ts';
import { hookCalls } from '../lib/clients/claude/mod/calls.ts';
import { hookCommand } from '../lib/clients/claude/mod/command.ts';
import { hookListings } from '../lib/clients/claude/mod/listings.ts';
import { hookSearch } from '../lib/clients/claude/mod/search.ts';
import { hookStart } from '../lib/clients/claude/mod/start.ts';

export function register(on: On): void {
  hookStart(on);
  hookListings(on);
  hookSearch(on);
  hookCalls(on);
  hookCommand(on);
}
