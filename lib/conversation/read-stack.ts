import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { type Context, canBeProject } from '../platform/context.ts';
import { canWrite } from '../platform/files.ts';
import { trackedIn } from '../platform/git-files.ts';
import { hasLanguage, type Stack, stackOf } from '../search/situation/stack.ts';
import { rootOf, type SavedStacks, STACKS_VERSION, stacksPath } from './project-stack.ts';

const MANIFEST =
  /(?:^|\/)(?:(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|requirements[\w-]*\.txt|Pipfile|go\.mod|pom\.xml|build\.(?:sbt|gradle(?:\.kts)?)|Gemfile|mix\.exs|pubspec\.yaml|Package\.swift|[^/]+\.[cf]sproj|Directory\.Packages\.props)$/;
/** Other people's code, samples and the agents' own scripts do not say what the project is written in. */
const NOT_OWN = /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third[_-]party|venv|dist|target|fixtures|testdata)\//;
const MOST_MANIFESTS = 400;
const MANIFEST_BYTES = 256 * 1024;
/** Outside git, this many folders are read, nearest first. */
const MOST_FOLDERS = 300;
const UNUSED_MS = 30 * 24 * 3600 * 1000;

function walk(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[''], []];
  for (const [at, folder] of folders.entries()) {
    if (at === MOST_FOLDERS) break;
    try {
      for (const entry of fs.readdirSync(join(root, folder), { withFileTypes: true })) {
        if (entry.isFile()) files.push(folder + entry.name);
        else if (entry.isDirectory() && !NOT_OWN.test(`${entry.name}/`)) folders.push(`${folder}${entry.name}/`);
      }
    } catch {
      // A folder that cannot be read says nothing of the stack.
    }
  }
  return files;
}

/** A manifest is the project's, and so untrusted: a link, a huge file or a broken one gives no names. */
function dependenciesIn(path: string): string[] {
  try {
    const stats = fs.lstatSync(path);
    if (!stats.isFile() || stats.size > MANIFEST_BYTES) return [];
    const text = fs.readFileSync(path, 'utf8').trim();
    // In the other formats, any word outside comments and descriptions may be a dependency.
    if (!path.endsWith('.json')) return [text.replace(/^\s*(?:#|\/\/|(?:description|keywords)\b).*/gm, '')];
    const sections = Object.entries(JSON.parse(text)).filter(([key]) => /dependencies$|^require|^imports/i.test(key));
    return sections.flatMap(([, names]) => Object.keys(names ?? {}));
  } catch {
    return [];
  }
}

/** The stack of the whole, and of each folder that has a manifest. A package shares the dependencies at the top. */
function stacksIn(root: string, files: string[]): Record<string, Stack> {
  const folderOf = (path: string): string => (path.includes('/') ? posix.dirname(path) : '');
  const manifests = files.filter((path) => MANIFEST.test(path)).sort((a, b) => a.length - b.length);
  const dependencies = new Map(
    [...Map.groupBy(manifests.slice(0, MOST_MANIFESTS), folderOf)].map(([folder, paths]) => [
      folder,
      paths.flatMap((path) => dependenciesIn(join(root, path))),
    ]),
  );
  const packageOf = (path: string): string =>
    path === '' || dependencies.has(path) ? path : packageOf(folderOf(path));
  const packages = [...Map.groupBy(files, packageOf)]
    .map(
      ([folder, own]) =>
        [
          folder,
          stackOf(
            own,
            [folder, ''].flatMap((at) => dependencies.get(at) ?? []),
          ),
        ] as const,
    )
    .filter(([, stack]) => hasLanguage(stack));
  return { ...Object.fromEntries(packages), '': stackOf(files, [...dependencies.values()].flat()) };
}

/** Reads the project's stack from its manifests and files, for `projectStack`. It runs git, so no prompt waits for it. */
export function refreshStack(context: Context): void {
  const [root, path] = [rootOf(context), stacksPath(context)];
  const folder = dirname(path);
  if (!canBeProject(root, context) || !canWrite(folder)) return;
  const tracked = [...trackedIn(root, context.env)];
  const files = (tracked.length > 0 ? tracked : walk(root)).filter((file) => !NOT_OWN.test(file));
  // A folder of downloads, or of many projects, has no stack of its own.
  if (!context.project && !files.some((file) => !file.includes('/') && MANIFEST.test(file))) return;
  const saved: SavedStacks = { version: STACKS_VERSION, packages: stacksIn(root, files) };
  fs.mkdirSync(folder, { recursive: true });
  // Conversations refresh without a lock, so each stages under a name of its own.
  const staged = `${path}.${process.pid}`;
  fs.writeFileSync(staged, JSON.stringify(saved), { mode: 0o600 });
  fs.renameSync(staged, path);
  for (const other of fs.readdirSync(folder).map((name) => join(folder, name))) {
    const changed = fs.statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (other !== path && Date.now() - changed > UNUSED_MS && changed > 0) fs.rmSync(other, { force: true });
  }
}
