import { serveHook } from '../lib/clients/claude/hooks/serve-hook.ts';

await serveHook(() => require('../lib/clients/claude/bridge/bridge.ts').bridge);
