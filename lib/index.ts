// The entry for Bun. Whatever is exported here or from core.ts stays, in every later release.
export { AGENT_FILE_NAMES } from './agent/formats/workspace.ts';
export type { Agent } from './agent/record.ts';
export { openRegistry, type Registry, type RegistryOptions, type SearchOptions } from './api/registry.ts';
export * from './core.ts';
export type { SearchResult } from './governance/discovery.ts';
export type { Route, RouteEntry } from './governance/route.ts';
export type { CustomSource } from './sources/custom.ts';
