// npm's `prepare` script. It builds dist/: the core entry as JavaScript, and the declarations of both entries.
// It runs in Node, as a clone that is being packed may have no Bun yet.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

// Output goes to stderr, since `npm pack` prints the tarball's name on stdout.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// An installed skill and an unpacked tarball run this too, and have nothing to build.
if (!fs.existsSync('tsconfig.build.json')) process.exit(0);

if (fs.existsSync('node_modules/typescript')) {
  fs.rmSync('dist', { recursive: true, force: true });
  run('bun build lib/core.ts --target=browser --packages=external --outfile=dist/core.js');
  run('tsc --project tsconfig.build.json');
} else if (['pack', 'publish'].includes(process.env.npm_command)) {
  // This brings the tools, and then runs this script again.
  run('npm ci --include=dev --dry-run=false --no-audit --no-fund');
}
