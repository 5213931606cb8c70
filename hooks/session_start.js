import { loadCompiled } from '../lib/host/compiled/load.ts';

await (loadCompiled('session-hook') ?? require('../lib/host/session-main.ts')).main();
