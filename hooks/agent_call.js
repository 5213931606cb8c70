import { serveHook } from '../lib/host/serve-hook.ts';

await serveHook(() => require('../lib/host/agent-call-hook.ts').agentCallHook);
