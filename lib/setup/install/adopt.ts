import fs from 'node:fs';
import { dirname, isAbsolute, join, posix, relative } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import { stemOf } from '../../catalog/ids.ts';
import { walk } from '../../catalog/walk.ts';
import { host } from '../../clients/host.ts';
import { asShipped, filesBelow, type Install, isOurRecord, RECEIPT } from '../../clients/installs.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import { RegistryError } from '../../platform/errors.ts';
import { flush, readIfFile } from '../../platform/files.ts';
import { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject, readObject } from '../../platform/json.ts';
import { contentHash, digest, homeDir } from '../../platform/paths.ts';
import { LOCAL_SOURCE } from '../../store/home/manifest.ts';
import { isParsed, parseFile } from '../../store/home/parse-file.ts';
import type { Transaction } from '../../store/transaction.ts';

export interface Adoption {
  agents: string[];
  /** Where the folder's other files were put, if it held any that were not ours. */
  kept_in?: string;
}

/** The names that an older skill's registry.json gave its agents, by path below `agents/`. */
function olderNames(skill: string): Map<string, string> {
  const { agents } = readObject(join(skill, 'references/registry.json'));
  const rows = (Array.isArray(agents) ? agents : []).map(asObject);
  return new Map(
    rows.flatMap(({ name, path }) => {
      if (typeof name !== 'string' || typeof path !== 'string') return [];
      const below = posix.normalize((isAbsolute(path) ? relative(skill, path) : path).replaceAll('\\', '/'));
      return [[below.replace(/^agents\//, ''), name] as const];
    }),
  );
}

/** Whether a file is as we shipped it, by the install's receipt or by comparing it with the running package's. */
function shippedTest(skill: string, packageRoot: string): (file: string) => boolean {
  const receipt = asObject(readObject(join(skill, RECEIPT)).files);
  const canCompare = fs.realpathSync(skill) !== fs.realpathSync(packageRoot);
  return (found) => {
    if (isOurRecord(found)) return true;
    if (!fs.lstatSync(join(skill, found)).isFile()) return false;
    const { file, bytes } = asShipped(found, fs.readFileSync(join(skill, found)));
    if (receipt[file] === contentHash(bytes)) return true;
    if (file.startsWith('agents/') && !file.startsWith('agents/starter/')) return false;
    if (!canCompare) return Object.keys(receipt).length === 0 && file.startsWith('agents/starter/');
    return readIfFile(join(packageRoot, file))?.equals(bytes) === true;
  };
}

/** Takes the user's agents from a skill folder's `agents/` into the store. Returns their files, relative to the skill. */
export function adoptAgents(
  transaction: Transaction,
  { scope, path: skill }: Install,
): { files: string[]; names: string[] } {
  const home = transaction.home(scope);
  const adopted = { files: [] as string[], names: [] as string[] };
  if (!fs.existsSync(join(skill, 'agents'))) return adopted;
  const older = olderNames(skill);
  const isShipped = shippedTest(skill, transaction.context.packageRoot);
  const known = new Map(home.live().map((entry) => [`${entry.hash} ${posix.basename(entry.key)}`, entry]));
  // The folder that is being installed is the user's own choice, and may lie outside the project.
  const boundary = skill === transaction.context.packageRoot ? undefined : home.boundary;
  const listing = walk(join(skill, 'agents'), { match: MARKDOWN, format: host.id, boundary }, new Fingerprint());
  const entries = listing.files.flatMap((file) => {
    const parsed =
      isSafeKey(file.key) && !isShipped(`agents/${file.key}`) ? parseFile(file, older.has(file.key)) : undefined;
    if (!parsed || !isParsed(parsed)) return [];
    const same = known.get(`${parsed.hash} ${posix.basename(file.key)}`);
    const entry = same ?? home.add({ source: LOCAL_SOURCE, key: file.key, mode: 'import', format: host.id }, parsed);
    const alias = older.get(file.key) ?? stemOf(file.key);
    if (alias !== parsed.definition.name) entry.aliases = [...new Set([...(entry.aliases ?? []), alias])];
    // A copy changes with its original, so it does not keep this file safe.
    if (entry.mode !== 'copy') adopted.files.push(`agents/${file.key}`);
    if (!same) adopted.names.push(parsed.definition.name);
    return entry;
  });
  transaction.commit();
  for (const entry of transaction.dryRun ? [] : entries) {
    const copy = home.fileOf(entry);
    for (const path of [copy, dirname(copy)]) flush(path);
    if (contentHash(fs.readFileSync(copy)) !== entry.hash)
      throw new RegistryError(`${copy} does not read back as it was written`);
  }
  return adopted;
}

/** Makes a skill folder safe to delete: its agents go into the store, and whatever else is not ours into the archive. */
export function rescueSkill(transaction: Transaction, install: Install): Adoption {
  if (!fs.existsSync(install.path)) return { agents: [] };
  const { files, names } = adoptAgents(transaction, install);
  // Only the link goes. Its target is somebody else's to keep.
  if (fs.lstatSync(install.path).isSymbolicLink()) return { agents: names };
  const isShipped = shippedTest(install.path, transaction.context.packageRoot);
  const adopted = new Set(files);
  const others = filesBelow(install.path).filter((file) => !adopted.has(file) && !isShipped(file));
  if (others.length === 0) return { agents: names };

  const saved = transaction.context.now().toISOString().replace(/\D/g, '').slice(0, 14);
  const kept = join(
    homeDir(transaction.context),
    'archive',
    `skill-${saved}-${digest(install.path + process.pid).slice(0, 4)}`,
  );
  for (const file of transaction.dryRun ? [] : others) {
    fs.cpSync(join(install.path, file), join(kept, file), { recursive: true, verbatimSymlinks: true });
  }
  return { agents: names, kept_in: kept };
}
