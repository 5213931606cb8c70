// Codex's hook and the plugins of OpenCode and pi name this file, so it must stay where it is.
import { loadCompiled } from '../lib/platform/compiled/load.ts';

function fromSource() {
  const fault = require('../lib/platform/prepare.ts').prepare();
  if (!fault) return require('../lib/clients/plugin/main.ts');
  console.error(fault);
  process.exit(1);
}

await ((await loadCompiled('other-client')) ?? fromSource()).main(process.argv.slice(2));
