// The entry for Bun. Whatever is exported here or from core.ts stays, in every later release.

export { openRegistry, type Registry, type RegistryOptions, type SearchOptions } from './api/registry.ts';
export type { Agent } from './catalog/record.ts';
export { AGENT_FILE_NAMES } from './catalog/workspace.ts';
export * from './core.ts';
export type { SearchResult } from './governance/discovery.ts';
export type { Route, RouteEntry } from './governance/route.ts';
export type { CustomSource } from './store/sources/custom.ts';
