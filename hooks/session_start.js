import { loadCompiled } from '../lib/platform/compiled/load.ts';

/** The start hook cannot even be loaded without the dependencies, so that case has a hook of its own. */
function fromSource() {
  const fault = require('../lib/platform/prepare.ts').prepare();
  if (!fault) return require('../lib/clients/claude/hooks/start-main.ts');
  const { serveHook } = require('../lib/clients/claude/hooks/serve-hook.ts');
  return { main: () => serveHook(() => () => ({ systemMessage: fault })) };
}

await ((await loadCompiled('session-hook')) ?? fromSource()).main();
