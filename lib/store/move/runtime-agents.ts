import { Directory } from '../../catalog/directory.ts';
import { slugify } from '../../catalog/ids.ts';
import { detectFormat } from '../../clients/detect.ts';
import { host } from '../../clients/host.ts';
import { RegistryError } from '../../platform/errors.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { contentOf } from '../home/content.ts';
import { definitionOf } from '../home/parse-file.ts';
import { reachablePermissions } from '../home/permissions.ts';
import { agentsOf, assembleFleet } from '../resolve/fleet.ts';
import type { Transaction } from '../transaction.ts';

export interface RuntimeAgent {
  /** The file's path, or undefined for standard input. */
  path?: string;
  bytes: Uint8Array;
  scope: HomeScope;
  expires?: Date;
}

/** Registers a temporary agent, and returns its name. A name that any agent already answers to is refused. */
export function registerRuntime(
  transaction: Transaction,
  { path, bytes, scope, expires }: RuntimeAgent,
): { id: string; name: string } {
  const content = contentOf(bytes, path ? reachablePermissions(path, transaction.home(scope).dir) : 0o644);
  const format = path ? detectFormat(path, bytes) : host.id;
  const file = path?.slice(path.lastIndexOf('/') + 1) ?? '.md';
  const result = definitionOf(content, file, format, false);
  if (!result.ok) throw new RegistryError(`${path ?? 'Standard input'}: ${result.cause}`);

  const { name } = result.agent;
  const id = slugify(name) ?? `agent-${content.hash.slice(0, 6)}`;
  const { stored, reserved } = assembleFleet(transaction);
  const directory = new Directory(agentsOf(stored));
  const isTaken = (word: string): boolean =>
    host.builtInAgents.includes(word) || reserved.has(word) || directory.exact(word).length > 0;
  if (isTaken(name) || isTaken(id))
    throw new RegistryError(`The name "${name}" is taken. Give the agent another, or take the first one out.`);
  const key = path && /\.(md|toml|json)$/i.test(file) ? file : `${id}.md`;
  transaction
    .home(scope)
    .add(
      { source: 'runtime', key: `runtime/${key}`, mode: 'runtime', format, expires_at: expires?.toISOString() },
      content,
    );
  return { id, name };
}
