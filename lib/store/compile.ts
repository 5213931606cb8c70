import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { BunPlugin } from 'bun';
import { CLIENT_PROGRAMS, type Recipe } from '../clients/programs.ts';
import { changeTime, compiledDir, fileState, isCurrent, type Origin, type Program } from '../platform/compiled/load.ts';
import type { Context } from '../platform/context.ts';
import { canWrite, flush } from '../platform/files.ts';
import { cachePath } from '../platform/paths.ts';

const RECIPES: Record<Program, Recipe> = {
  ...CLIENT_PROGRAMS,
  lookup: { entry: 'commands/launch.ts', alsoTakes: /\/(search|search-paged|get|list|contradiction)\.ts$/ },
};
const PROGRAMS = Object.keys(RECIPES) as Program[];

/** Decides which of our files go into a program, and notes each one's state before the bundler reads it. */
function sourcePicker({ alsoTakes }: Recipe, lib: string, files: Origin['files']): BunPlugin {
  return {
    name: 'sources',
    setup(build) {
      // A package that is loaded on demand is large and seldom needed.
      build.onResolve({ filter: /^(?!\.|node:|bun\b|\/)/ }, ({ path, importer, kind }) =>
        importer.startsWith(lib) && kind !== 'import-statement'
          ? { path: Bun.resolveSync(path, dirname(importer)), external: true }
          : undefined,
      );
      build.onResolve({ filter: /^\./ }, ({ path, importer, kind }) => {
        if (!importer.startsWith(lib)) return undefined;
        const file = resolve(dirname(importer), path);
        const external = kind !== 'import-statement' && !alsoTakes?.test(file);
        if (!external) files[file] ??= fileState(file);
        return { path: file, external };
      });
    },
  };
}

/** Each file is put in place whole, and the record of their origin last. */
async function compile(program: Program, lib: string, folder: string): Promise<void> {
  const entry = join(lib, RECIPES[program].entry);
  const manifest = join(lib, '../package.json');
  const origin: Origin = { files: { [entry]: fileState(entry) }, manifest: [manifest, await changeTime(manifest)] };
  const work = join(folder, String(process.pid));
  const { outputs } = await Bun.build({
    entrypoints: [entry],
    outdir: work,
    naming: `${program}.cjs`,
    target: 'bun',
    bytecode: true,
    minify: true,
    plugins: [sourcePicker(RECIPES[program], lib, origin.files)],
  });
  // With one time for both files, the prompt hook can tell that the bytecode is untouched before it runs any.
  const time = new Date();
  for (const { path } of outputs) {
    fs.utimesSync(path, time, time);
    const target = join(folder, basename(path));
    flush(path);
    fs.renameSync(path, target);
    origin.files[target] = fileState(target);
  }
  fs.writeFileSync(join(work, 'origin'), JSON.stringify(origin));
  fs.renameSync(join(work, 'origin'), join(folder, `${program}.json`));
  fs.rmdirSync(work);
}

/** Removes the programs of other installs that have gone or changed. */
async function removeOutdated(code: string): Promise<void> {
  for (const folder of fs.readdirSync(code).map((name) => join(code, name))) {
    if (!(await isCurrent(folder, 'prompt-hook'))) fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Compiles what runs most often, if its source has changed. Without it all works the same, a little slower. */
export async function keepCompiled(context: Context): Promise<void> {
  const folder = compiledDir(context.env);
  if (!folder || !fs.existsSync(cachePath(context))) return;
  try {
    for (const program of PROGRAMS) {
      if ((await isCurrent(folder, program)) || !canWrite(folder)) continue;
      await compile(program, join(context.packageRoot, 'lib'), folder);
      if (program === 'prompt-hook') await removeOutdated(dirname(folder));
    }
  } catch (error) {
    if (context.env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
}
