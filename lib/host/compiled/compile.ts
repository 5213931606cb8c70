import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { BunPlugin } from 'bun';
import type { Context } from '../../platform/context.ts';
import { canWrite, flush } from '../../platform/files.ts';
import { cachePath } from '../../platform/paths.ts';
import { compiledDir, type Fingerprints, fingerprint, isCurrent, type Program } from './load.ts';

interface Recipe {
  /** Below `lib/`. */
  entry: string;
  /** Built-in modules, and what stands in for each. */
  standIns?: Record<string, string>;
  /** The modules that are loaded on demand and compiled in all the same. The others stay source. */
  alsoTakes?: RegExp;
}

const RECIPES: Record<Program, Recipe> = {
  'prompt-hook': {
    entry: 'host/hooks/prompt-main.ts',
    standIns: { 'node:fs': 'host/compiled/lean-fs.ts', 'node:path': 'host/compiled/lean-path.ts' },
    alsoTakes: /./,
  },
  'session-hook': { entry: 'host/hooks/start-main.ts' },
  lookup: { entry: 'commands/launch.ts', alsoTakes: /\/(search|search-paged|get|list|contradiction)\.ts$/ },
};
const PROGRAMS = Object.keys(RECIPES) as Program[];

function resolver({ standIns = {}, alsoTakes }: Recipe, lib: string, sources: Fingerprints): BunPlugin {
  return {
    name: 'recipe',
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ path, importer, kind }) => {
        const file = resolve(dirname(importer), path);
        return { path: file, external: kind !== 'import-statement' && !alsoTakes?.test(file) };
      });
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        sources[path] = fingerprint(path);
        // The bundler asks no plugin about a built-in module, so the import itself is changed.
        const contents = fs
          .readFileSync(path, 'utf8')
          .replace(/(?<=^import .* from )'(node:\w+)'/gm, (whole, name) =>
            standIns[name] ? JSON.stringify(join(lib, standIns[name])) : whole,
          );
        return { contents, loader: 'ts' };
      });
    },
  };
}

/** Each file is put in place whole, and the list of fingerprints last. */
async function compile(program: Program, lib: string, folder: string): Promise<void> {
  const fingerprints: Fingerprints = {};
  const { outputs } = await Bun.build({
    entrypoints: [join(lib, RECIPES[program].entry)],
    outdir: join(folder, String(process.pid)),
    naming: `${program}.cjs`,
    target: 'bun',
    bytecode: true,
    minify: true,
    plugins: [resolver(RECIPES[program], lib, fingerprints)],
  });
  // With one time for both files, the prompt hook can tell that the bytecode is untouched before it runs any.
  const time = new Date();
  for (const { path } of outputs) {
    fs.utimesSync(path, time, time);
    flush(path);
    const target = join(folder, basename(path));
    fs.renameSync(path, target);
    fingerprints[target] = fingerprint(target);
  }
  const list = join(folder, String(process.pid), 'list');
  fs.writeFileSync(list, JSON.stringify(fingerprints));
  fs.renameSync(list, join(folder, `${program}.json`));
}

/** Compiles what runs most often, if its source has changed. Without it all works the same, a little slower. */
export async function keepCompiled(context: Context): Promise<void> {
  const folder = compiledDir(context.env);
  const due = folder ? PROGRAMS.filter((program) => !isCurrent(folder, program)) : [];
  if (!folder || due.length === 0 || !fs.existsSync(cachePath(context)) || !canWrite(folder)) return;
  try {
    fs.mkdirSync(folder, { recursive: true });
    for (const program of due) await compile(program, join(context.packageRoot, 'lib'), folder);
    fs.rmSync(join(folder, String(process.pid)), { recursive: true });
    // Those of installs that have gone or changed.
    for (const other of fs.readdirSync(dirname(folder)).map((name) => join(dirname(folder), name))) {
      if (!isCurrent(other, 'prompt-hook')) fs.rmSync(other, { recursive: true, force: true });
    }
  } catch (error) {
    if (context.env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
}
