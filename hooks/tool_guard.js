import { serveHook } from '../lib/host/serve-hook.ts';

await serveHook(() => require('../lib/host/guard-hook.ts').guardHook);
