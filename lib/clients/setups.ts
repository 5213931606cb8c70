import type { ClientSetup, HostSetup } from './client-setup.ts';

/** The client among whose skills the product is installed, and the one that is served unless others are named. */
export const HOST = 'claude';
export const hostSetup = (): HostSetup => require('./claude/setup/setup.ts').claudeSetup;

/** By the name that `--client` takes. Each is loaded on demand, as the installer checks names before there are dependencies. */
export const SETUPS: Record<string, () => ClientSetup> = {
  [HOST]: hostSetup,
  opencode: () => require('./opencode/setup.ts').openCodeSetup,
  codex: () => require('./codex/setup/setup.ts').codexSetup,
  pi: () => require('./pi/setup.ts').piSetup,
};

export function clientSetups(): { name: string; setup: ClientSetup }[] {
  return Object.entries(SETUPS).map(([name, load]) => ({ name, setup: load() }));
}
