import type { Command } from './command.ts';

interface Row {
  summary: string;
  /** Each command is loaded only when it runs. */
  load(): Command;
}

const row = (summary: string, load: () => { command: Command }): Row => ({ summary, load: () => load().command });

export const GROUPS: Record<string, Record<string, Row>> = {
  Everyday: {
    init: row('Take your agents into the registry', () => require('../init.ts')),
    search: row('Find agents by what they do', () => require('../search.ts')),
    'search-paged': row('The same, a page at a time', () => require('../search-paged.ts')),
    get: row('Print one agent in full', () => require('../get.ts')),
    list: row('List the registered agents', () => require('../list.ts')),
    rebuild: row('Bring store and index up to date with the files', () => require('../rebuild.ts')),
  },
  'Tune and check the set-up': {
    stats: row('Show the context saved, and which agents are used', () => require('../stats.ts')),
    doctor: row('Check the installation, and say how to mend it', () => require('../doctor.ts')),
    config: row('Show or change settings', () => require('../config.ts')),
    disable: row('Turn agents or skills off', () => ({ command: require('../disable.ts').disable })),
    enable: row('Turn them on again', () => ({ command: require('../disable.ts').enable })),
    pin: row("Keep agents or skills in Claude Code's own listing", () => ({ command: require('../pin.ts').pin })),
    unpin: row('Make pinned ones lazy again', () => ({ command: require('../pin.ts').unpin })),
    tidy: row('Find duplicates and the unused, and choose what to keep', () => require('../tidy.ts')),
    sources: row('Add, remove, list and sync folders and git repositories', () => require('../sources.ts')),
    mcp: row('Serve search and get to any MCP client', () => require('../mcp.ts')),
    why: row('Show where one agent or skill stands for a prompt, and how to change that', () => require('../why.ts')),
    eval: row('Score the ranking on labelled prompts', () => require('../eval.ts')),
  },
  Undo: {
    restore: row('Put moved or archived agents back', () => require('../restore.ts')),
    remove: row('Take agents out of the registry', () => require('../remove.ts')),
    uninstall: row('Restore every agent, then remove the skill', () => require('../uninstall.ts')),
  },
  'Govern a fleet': {
    route: row('Advise who should do a job, and who should not', () => require('../route.ts')),
    check: row('Validate the fleet, for CI', () => require('../check.ts')),
    catalog: row('Write AGENT_REGISTRY.md', () => require('../catalog.ts')),
    deps: row("Show an agent's dependencies and dependants", () => require('../deps.ts')),
    probe: row('Verify what agents require on this machine', () => require('../probe.ts')),
    log: row('Show what was added, changed, deprecated or removed', () => require('../log.ts')),
    register: row('Add a temporary agent from a file or stdin', () => require('../register.ts')),
    deregister: row('Take a temporary agent out', () => require('../deregister.ts')),
  },
};

export function findCommand(name: string): Row | undefined {
  return Object.values(GROUPS).find((group) => Object.hasOwn(group, name))?.[name];
}
