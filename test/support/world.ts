import { afterEach, setDefaultTimeout } from 'bun:test';
import { Sandbox } from './sandbox.ts';

export { agentFile, ROOT, tree } from './sandbox.ts';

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
