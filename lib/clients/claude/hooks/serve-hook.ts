import { type Context, locate } from '../../../platform/context.ts';
import { LIMITS } from '../../../platform/limits.ts';
import { realFolder } from '../../../platform/without-fs.ts';

export type HookInput = Record<string, unknown>;
export type Hook = (input: HookInput, context: Context) => object | undefined | Promise<object | undefined>;

/** How long an open pipe may take to deliver one whole document. */
const PATIENCE_MS = 3000;
const CLOSING_BRACE = 0x7d;

/** The first whole JSON object on stdin. The pipe may stay open after it. */
async function readInput(): Promise<HookInput | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = Bun.stdin.stream().getReader();
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    size += value.length;
    if (size > LIMITS.hookInputBytes) return undefined;
    chunks.push(value);
    if (value.findLast((byte) => byte > 0x20) !== CLOSING_BRACE) continue;
    try {
      return JSON.parse(new TextDecoder().decode(chunks.length === 1 ? value : Buffer.concat(chunks)));
    } catch {
      // A brace inside a string happened to end the chunk.
    }
  }
  return undefined;
}

/** Where the conversation started. A hook's `cwd` follows Claude's `cd`, but the client's agents do not. */
function startFolder({ cwd }: HookInput): string {
  const { CLAUDE_PROJECT_DIR: fromClient, AGENT_REGISTRY_CWD: caller } = process.env;
  const folders = [fromClient, cwd, caller];
  return folders.find((folder): folder is string => typeof folder === 'string' && folder !== '') ?? process.cwd();
}

/** Runs a hook as a process: it prints nothing or one JSON document, and exits 0 whatever goes wrong. */
export async function serveHook(load: () => Hook): Promise<never> {
  try {
    const timer = setTimeout(() => process.exit(0), PATIENCE_MS);
    const input = await readInput();
    clearTimeout(timer);
    if (input) {
      const output = await load()(input, locate(process.env, startFolder(input), realFolder));
      if (output) await Bun.write(Bun.stdout, `${JSON.stringify(output)}\n`);
    }
  } catch (error) {
    if (process.env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
  process.exit(0);
}
