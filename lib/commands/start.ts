import { loadCompiled } from '../platform/compiled/load.ts';

/** The commands that Claude runs in the middle of a turn. */
const LOOKUPS = ['search', 'search-paged', 'get', 'list'];

/** Runs a command line from its compiled form where it has one, and otherwise from source. */
export async function start(argv: string[]): Promise<never> {
  const compiled = LOOKUPS.includes(argv[0] ?? '') ? await loadCompiled('lookup') : undefined;
  if (compiled) return compiled.main(argv);
  const { prepare }: typeof import('../platform/prepare.ts') = require('../platform/prepare.ts');
  const fault = prepare();
  if (fault && !['--version', '-v', '--help', '-h'].includes(argv[0] ?? '')) {
    await Bun.write(Bun.stderr, `${fault}\n`);
    process.exit(1);
  }
  const { main }: typeof import('./launch.ts') = require('./launch.ts');
  const writesNothing = argv.some((word) => ['--dry-run', '--help', '-h'].includes(word));
  return main(argv, writesNothing ? undefined : require('../store/compile.ts').keepCompiled);
}
