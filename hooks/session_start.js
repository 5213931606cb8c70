import { loadCompiled } from '../lib/platform/compiled/load.ts';

/** The start hook cannot even be loaded without the dependencies, so that case has a hook of its own. */
function fromSource() {
  const { hasDependencies, missingDependencies } = require('../lib/platform/package.ts');
  const root = import.meta.dir.slice(0, -'/hooks'.length);
  if (hasDependencies(root)) return require('../lib/clients/claude/hooks/start-main.ts');
  const { serveHook } = require('../lib/clients/claude/hooks/serve-hook.ts');
  return { main: () => serveHook(() => () => ({ systemMessage: missingDependencies(root) })) };
}

await ((await loadCompiled('session-hook')) ?? fromSource()).main();
