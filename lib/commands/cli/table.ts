import type { Command } from './command.ts';

interface Row {
  summary: string;
  /** Each command is loaded only when it runs. */
  load(): Command;
}

const row = (summary: string, load: () => { command: Command }): Row => ({ summary, load: () => load().command });

export const GROUPS: Record<string, Record<string, Row>> = {
  Everyday: {
    stats: row('Show what is saved, what is used, and what to drop', () => require('../stats.ts')),
    search: row('Find agents and skills by what they do', () => require('../search.ts')),
    why: row('Show whether one is described, and suggested for a prompt', () => require('../why.ts')),
    pin: row('Keep agents or skills described, always', () => ({ command: require('../pin.ts').pin })),
    unpin: row('Undo a pin', () => ({ command: require('../pin.ts').unpin })),
    disable: row('Turn agents or skills off', () => ({ command: require('../disable.ts').disable })),
    enable: row('Turn them on again', () => ({ command: require('../disable.ts').enable })),
    tidy: row('Find duplicates and the unused, and choose what to keep', () => require('../tidy.ts')),
  },
  'Set up': {
    init: row('Take your agents and skills into the registry', () => require('../init.ts')),
    doctor: row('Check the installation, and say how to fix it', () => require('../doctor.ts')),
    config: row('Show or change settings', () => require('../config.ts')),
    sources: row('Add, remove, list and sync folders and git repositories', () => require('../sources.ts')),
    mcp: row('Serve search and get to any MCP client', () => require('../mcp.ts')),
    rebuild: row('Bring store and index up to date with the files', () => require('../rebuild.ts')),
  },
  'Look things up': {
    get: row('Print one agent or skill in full', () => require('../get.ts')),
    list: row('List the registered agents, or the skills', () => require('../list.ts')),
    'search-paged': row('Search a page at a time', () => require('../search-paged.ts')),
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
