import { serveHook } from '../lib/host/hooks/serve-hook.ts';

await serveHook(() => require('../lib/host/hooks/refresh-hook.ts').refreshHook);
