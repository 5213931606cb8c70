import fs from 'node:fs';
import { join } from 'node:path';
import { confine, destinationOf } from '../platform/boundary.ts';
import { writeAtomic } from '../platform/files.ts';
import type { Upstream } from './upstream.ts';
import { type WalkOptions, walk } from './walk.ts';

/** Our generated agent files, in the host's agents folder. The name sorts first, so any other file wins a name clash. */
export const GENERATED_FOLDER = '.agent-registry';
/** Where releases 0.1 and 0.2 put theirs. A project has it until a command writes there. */
export const EARLIER_PINS_FOLDER = 'agent-registry-pins';

export const MARKDOWN = /\.md$/i;

export type Identity = Pick<Upstream, 'id' | 'kind' | 'scope' | 'isAgentsFolder' | 'isAdded' | 'isImport'>;

/** A folder of agent files that is only read. */
export function readOnlyFolder(identity: Identity, root: string, options: WalkOptions): Upstream {
  return { ...identity, location: root, root, list: (fingerprint) => walk(root, options, fingerprint) };
}

export function writableFolder(identity: Identity, root: string, options: WalkOptions): Upstream {
  const at = (key: string): string => confine(join(root, key), options.boundary);
  return {
    ...readOnlyFolder(identity, root, options),
    write(key, bytes) {
      // An agent that is a link is edited at its target, as an editor would.
      const path = destinationOf(at(key));
      writeAtomic(path, bytes, { permissions: fs.statSync(path, { throwIfNoEntry: false })?.mode, durable: true });
    },
    remove: (key) => fs.unlinkSync(at(key)),
  };
}
