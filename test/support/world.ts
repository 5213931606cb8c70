import { afterEach, setDefaultTimeout } from 'bun:test';
import { Sandbox, tree } from './sandbox.ts';

export { agentFile, ROOT, tree } from './sandbox.ts';

/** Every file and link in a sandbox but the registry's own. */
export function outsideHome(sandbox: Sandbox): [string, string][] {
  return Object.entries(tree(sandbox.root))
    .filter(([path]) => !path.includes('/agent-registry/'))
    .sort();
}

const open: Sandbox[] = [];

/** Call at the top of a test file. Returns a maker of sandboxes that are removed after each test. */
export function useWorlds(): (homeName?: string) => Sandbox {
  // These tests start whole processes, on machines of any speed. None asserts a time.
  setDefaultTimeout(240_000);
  afterEach(() => {
    for (const sandbox of open.splice(0)) sandbox.dispose();
  });
  return (homeName) => {
    const sandbox = new Sandbox(homeName);
    open.push(sandbox);
    return sandbox;
  };
}
