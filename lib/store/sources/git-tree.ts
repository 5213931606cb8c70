// Reads a commit from a bare clone. With no checkout, no hook, filter, link or submodule of the repository can act.
import { posix } from 'node:path';
import { ANY_AGENT_FILE } from '../../clients/collection.ts';
import { RegistryError } from '../../platform/errors.ts';
import { LIMITS, TOO_LARGE } from '../../platform/limits.ts';
import type { SnapshotFile } from './snapshot.ts';

/** Runs git in the clone. */
export type InClone = (args: string[], input?: string) => Promise<Buffer>;

interface Entry {
  key: string;
  mode: string;
  id: string;
  size: number;
}

const [LINK, SUBMODULE] = ['120000', '160000'];
const MOST_LINK_STEPS = 8;
const MOST_LINK_BYTES = 4096;

const isAgentLike = (key: string): boolean => ANY_AGENT_FILE.test(posix.basename(key));

/** The contents of these blobs, by id. */
async function readBlobs(git: InClone, entries: Entry[]): Promise<Map<string, Buffer>> {
  const sizes = new Map(entries.map(({ id, size }) => [id, size]));
  const batch = await git(['cat-file', '--batch'], [...sizes.keys()].map((id) => `${id}\n`).join(''));
  let at = 0;
  return new Map(
    [...sizes].map(([id, size]) => {
      const start = batch.indexOf('\n', at) + 1;
      at = start + size + 1;
      return [id, batch.subarray(start, start + size)];
    }),
  );
}

/** Where a path leads, given where each link points. One that leaves the repository starts with `..` or `/`. */
function followLinks(key: string, targets: Map<string, string>): string {
  let path = key;
  for (let step = 0; step < MOST_LINK_STEPS; step++) {
    const parts = path.split('/');
    const link = parts.map((_, at) => parts.slice(0, at + 1).join('/')).find((start) => targets.has(start));
    if (!link) break;
    const target = targets.get(link) as string;
    path = posix.join(posix.isAbsolute(target) ? '' : posix.dirname(link), target, path.slice(link.length));
    path = path.replace(/(.)\/$/, '$1');
  }
  return path;
}

/** The files that a link stands for, each under the link's own path. */
function linked(key: string, target: string, files: Entry[]): (Entry & { linkTo: string })[] {
  return files
    .filter((file) => file.key === target || file.key.startsWith(`${target}/`))
    .map((file) => ({ ...file, key: key + file.key.slice(target.length), linkTo: file.key }));
}

export async function readTree(git: InClone, commit: string): Promise<SnapshotFile[]> {
  const tree = (await git(['ls-tree', '-rlz', commit])).toString();
  const entries = [...tree.matchAll(/(\d+) \w+ (\w+) +([\d-]+)\t([^\0]+)\0/g)].map(
    ([, mode = '', id = '', size, key = '']): Entry => ({ key, mode, id, size: Number(size) }),
  );
  const files = entries.filter(({ mode }) => mode !== LINK && mode !== SUBMODULE);
  const links = entries.filter(({ mode, size }) => mode === LINK && size <= MOST_LINK_BYTES);
  const linkTexts = await readBlobs(git, links);
  const targets = new Map(links.map(({ key, id }) => [key, String(linkTexts.get(id))]));

  const wanted: (Entry & { linkTo?: string })[] = files.filter(({ key }) => isAgentLike(key));
  const skipped: SnapshotFile[] = entries
    .filter(({ mode }) => mode === SUBMODULE)
    .map(({ key }) => ({ key, cause: 'it is a submodule, which is not fetched; add its repository as a source' }));
  // A link with no extension may be one to a folder of agents.
  for (const { key } of links.filter((link) => isAgentLike(link.key) || !posix.extname(link.key))) {
    const target = followLinks(key, targets);
    // A link to a folder above itself is a loop.
    if (target === '.' || key.startsWith(`${target}/`)) continue;
    const found = linked(key, target, files);
    if (found.length === 0) skipped.push({ key, cause: 'it is a link to something that the repository does not hold' });
    for (const file of found) if (isAgentLike(file.key)) wanted.push(file);
    if (wanted.length > LIMITS.agents) break;
  }
  if (wanted.length > LIMITS.agents) throw new RegistryError(`it holds more than the limit of ${LIMITS.agents} files`);

  const blobs = await readBlobs(
    git,
    wanted.filter(({ size }) => size <= LIMITS.fileBytes),
  );
  const read = wanted.map(({ key, id, linkTo }): SnapshotFile => {
    const bytes = blobs.get(id);
    return bytes ? { key, bytes, linkTo } : { key, cause: TOO_LARGE };
  });
  return [...read, ...skipped];
}
