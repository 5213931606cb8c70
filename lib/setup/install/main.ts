// Started by bin/install.js, which has checked the options. Nothing on this path may import a dependency: none is there yet.
import { SETUPS } from '../../clients/setups.ts';
import { locate } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { stripControls } from '../../platform/text.ts';
import { writeAll } from '../../platform/write-all.ts';
import { install } from './install.ts';
import { readOptions } from './options.js';

const complain = (text: string): void => writeAll(2, `install.sh: ${stripControls(text)}\n`);

const options = readOptions(process.argv.slice(2));
const unknown = options.client?.find((name) => !Object.hasOwn(SETUPS, name));
if (unknown !== undefined) {
  complain(`there is no client "${unknown}". The clients are: ${Object.keys(SETUPS).join(', ')}.`);
  process.exit(2);
}
try {
  const context = locate(process.env, process.env.AGENT_REGISTRY_CWD ?? process.cwd());
  process.exitCode = await install(context, options, (line) => writeAll(1, `${stripControls(line)}\n`));
} catch (error) {
  complain(describeError(error));
  process.exitCode = 1;
}
