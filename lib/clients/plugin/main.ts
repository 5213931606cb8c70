// The process that another client's plugin or hook starts. Its one argument names the client.
import { type Context, isSwitchedOn, locate } from '../../platform/context.ts';
import type { Form } from './form.ts';
import type { Request } from './protocol.ts';

type Handler = (input: never, context: Context) => Promise<object | undefined>;

const forPlugin = (form: Form) => async (request: Request, context: Context) => {
  const { answerPlugin }: typeof import('./answer.ts') = require('./answer.ts');
  return { answer: await answerPlugin(form, request, context) };
};

const HANDLERS: Record<string, () => Handler> = {
  codex: () => require('../codex/hooks/prompt-hook.ts').promptHook,
  opencode: () => forPlugin(require('../opencode/hooks/form.ts').openCodeForm),
  pi: () => forPlugin(require('../pi/hooks/form.ts').piForm),
};

/** Prints one JSON document, or after an error nothing. It always exits 0. */
export async function main([client = '']: string[]): Promise<never> {
  try {
    const input = await Bun.stdin.json();
    const isOff = isSwitchedOn(process.env.AGENT_REGISTRY_DISABLE);
    const output = isOff ? undefined : await HANDLERS[client]?.()(input as never, locate(process.env, input.cwd));
    await Bun.write(Bun.stdout, JSON.stringify(output ?? {}));
  } catch (error) {
    if (process.env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
  process.exit(0);
}
