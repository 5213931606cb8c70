import { Directory } from '../../catalog/directory.ts';
import { RegistryError } from '../../platform/errors.ts';
import { entryAddress } from '../home/manifest.ts';
import { agentsOf, assembleFleet } from '../resolve/fleet.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import type { Transaction } from '../transaction.ts';

export interface Removal {
  id: string;
  name: string;
  /** What `restore` takes to bring it back. */
  restore_as: string;
  /** Where its bytes are kept. */
  archived_as: string;
  /** Its original, which stays where it is. */
  original?: string;
}

/** The stored agents that these names mean. Every name is checked before anything changes. */
export function storedByName(transaction: Transaction, names: string[]): StoredAgent[] {
  const { members, stored } = assembleFleet(transaction);
  const directory = new Directory(agentsOf(members));
  return [...new Set(names.map((name) => directory.one(name, 'whole')))].map((agent) => {
    const found = stored.find((item) => item.agent === agent);
    if (!found)
      throw new RegistryError(
        `"${agent.id}" ships with the skill and is not in the registry. To turn it off: agent-registry disable ${agent.id}`,
      );
    return found;
  });
}

/** Takes an agent out of the registry. Its bytes go to the archive, and no sync brings it back. */
export function removeAgent({ agent, entry, home, source }: StoredAgent): Removal {
  home.archive(entry, 'removed');
  const original = source?.originals.get(entry)?.file.path;
  return {
    id: agent.id,
    name: agent.declared_name,
    restore_as: agent.id.includes(':') ? entryAddress(entry) : agent.declared_name,
    archived_as: home.local('archive', entry.archived?.file ?? ''),
    original,
  };
}
