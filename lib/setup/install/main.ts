// Started by install.sh, which has checked the options. Nothing on this path may import a dependency: none is there yet.
import { parseArgs } from 'node:util';
import { locate } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { stripControls } from '../../platform/text.ts';
import { writeAll } from '../../platform/write-all.ts';
import { install } from './install.ts';

const flag = { type: 'boolean' } as const;
const { values } = parseArgs({
  options: {
    project: { ...flag, short: 'p' },
    yes: { ...flag, short: 'y' },
    here: flag,
    join: flag,
    uninstall: flag,
    'dry-run': flag,
    'install-deps': flag,
  },
});

try {
  const context = locate(process.env, process.env.AGENT_REGISTRY_CWD ?? process.cwd());
  process.exitCode = await install(context, values, (line) => writeAll(1, `${stripControls(line)}\n`));
} catch (error) {
  writeAll(2, `install.sh: ${stripControls(describeError(error))}\n`);
  process.exitCode = 1;
}
