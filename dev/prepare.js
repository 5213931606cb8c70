// npm's `prepare` script. It installs the development tools, and builds dist/: the core entry as JavaScript, and the
// declarations of both entries. Claude Code installs a plugin's devDependencies too, whatever .npmrc says, and nothing
// at all if the lock file has a workspace. But it runs no script, so this is how the tools reach a clone and stay away
// from users. It runs in Node, as a fresh clone has no Bun yet.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, relative } from 'node:path';

// Output goes to stderr, since `npm pack` prints the tarball's name on stdout.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// The npm that runs this script hands down its own flags, such as --global or --dry-run, unless they are overridden.
const npm = (command) => run(`npm ${command} --global=false --dry-run=false --no-audit --no-fund`);

// npm leaves this folder alone. A dev/node_modules would be copied by Claude Code, where a clone is the marketplace.
const TOOLS = 'node_modules/.dev';

function link(name) {
  const path = `node_modules/${name}`;
  if (!fs.existsSync(`${TOOLS}/${path}`)) return;
  fs.rmSync(path, { recursive: true, force: true });
  fs.mkdirSync(dirname(path), { recursive: true });
  // A junction takes no special rights on Windows, and is an ordinary link elsewhere.
  fs.symlinkSync(relative(dirname(path), `${TOOLS}/${path}`), path, 'junction');
}

/** Installs the tools, and links each from where imports and npm's scripts look for it. */
function installTools(flags) {
  for (const file of ['package.json', 'package-lock.json']) fs.cpSync(`dev/${file}`, `${TOOLS}/${file}`);
  npm(`install --prefix=${TOOLS} ${flags}`);
  const { dependencies, devDependencies } = JSON.parse(fs.readFileSync('dev/package.json', 'utf8'));
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) link(name);
  for (const name of fs.readdirSync(`${TOOLS}/node_modules/.bin`)) {
    // On Windows these are small scripts that find their package from where they lie, so a copy works.
    if (process.platform === 'win32') fs.cpSync(`${TOOLS}/node_modules/.bin/${name}`, `node_modules/.bin/${name}`);
    else link(`.bin/${name}`);
  }
}

// An installed skill and an unpacked tarball run this too, and have nothing to build.
if (!fs.existsSync('tsconfig.build.json')) process.exit(0);

// To install from a git URL, npm packs a clone that it makes in its cache.
const isPacking = ['pack', 'publish'].includes(process.env.npm_command) || process.cwd().includes('_cacache');
if (!isPacking) installTools('--include=dev');
else if (!fs.existsSync('node_modules/typescript')) {
  npm('ci --prefix=. --ignore-scripts');
  installTools('--omit=dev --include=optional');
}

fs.rmSync('dist', { recursive: true, force: true });
run('bun build lib/core.ts --target=browser --packages=external --outfile=dist/core.js');
run('tsc --project tsconfig.build.json');
