import { afterEach, setDefaultTimeout } from 'bun:test';
import { readFileSync } from 'node:fs';
import { Sandbox, tree } from './sandbox.ts';

export { agentFile, ROOT, tree } from './sandbox.ts';

/** Every file and link in a sandbox but the registry's own. */
export function outsideHome(sandbox: Sandbox): [string, string][] {
  return Object.entries(tree(sandbox.root))
    .filter(([path]) => !path.includes('/agent-registry/'))
    .sort();
}

/** The files of an agents folder, less the generated ones. */
export function originals(folder: string): Record<string, string> {
  return Object.fromEntries(Object.entries(tree(folder)).filter(([path]) => !path.startsWith('.agent-registry/')));
}

/** The texts of an agents folder's generated files, by the name that each declares. */
export function generated(folder: string): Record<string, { path: string; text: string }> {
  const files = Object.keys(tree(`${folder}/.agent-registry`)).filter((name) => name.endsWith('.md'));
  return Object.fromEntries(
    files.map((name) => {
      const path = `${folder}/.agent-registry/${name}`;
      const text = readFileSync(path, 'utf8');
      return [JSON.parse(/^name: (.*)/m.exec(text)?.[1] ?? ''), { path, text }];
    }),
  );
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
