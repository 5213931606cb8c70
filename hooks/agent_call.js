import { serveHook } from '../lib/clients/claude/hooks/serve-hook.ts';

await serveHook(() => require('../lib/clients/claude/hooks/agent-call-hook.ts').agentCallHook);
