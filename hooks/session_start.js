import { loadCompiled } from '../lib/host/compiled/load.ts';

await ((await loadCompiled('session-hook')) ?? require('../lib/host/hooks/start-main.ts')).main();
