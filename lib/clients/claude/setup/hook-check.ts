import { join } from 'node:path';
import { isSuggestible } from '../../../catalog/record.ts';
import type { Context } from '../../../platform/context.ts';
import { causeOf } from '../../../platform/errors.ts';
import { readJson } from '../../../platform/json.ts';
import { installCommand } from '../../../platform/shell.ts';
import { suggest } from '../../../search/suggest.ts';
import { savedIndex } from '../../../store/index/registry-index.ts';
import type { Diagnosis } from '../../client-setup.ts';

interface Registration {
  hooks?: { UserPromptSubmit?: { hooks: { command: string; args?: string[] }[] }[] };
}

const TIMEOUT_MS = 10_000;

/** A prompt that should get a suggestion, and the id that it should get. */
function sample(context: Context): { prompt: string; id: string } | undefined {
  const index = savedIndex(context);
  for (const agent of index
    ?.agents()
    .filter((record) => isSuggestible(record))
    .slice(0, 20) ?? []) {
    const prompt = `Use the ${agent.declared_name} agent. ${agent.summary}`;
    const [best] = index ? suggest(index.search, prompt, { ...index.header.settings, now: context.now() }) : [];
    if (best) return { prompt, id: best.agent.id };
  }
  return undefined;
}

/** Runs the prompt hook as hooks.json registers it. With no conversation id, it records nothing. */
export function checkHook(context: Context, root: string): Diagnosis {
  const failed = (why: string): Diagnosis => ({
    check: 'hook',
    status: 'error',
    message: `The prompt hook ${why}`,
    remedy: `Run "agent-registry doctor --fix", or: ${installCommand(root)} --here`,
  });
  const expected = sample(context);
  if (!expected) {
    return {
      check: 'hook',
      status: 'warning',
      message: 'The prompt hook has nothing that it could suggest',
      remedy: 'Run "agent-registry rebuild", and see "agent-registry config".',
    };
  }
  try {
    const hook = (readJson(join(root, 'hooks/hooks.json')) as Registration | undefined)?.hooks?.UserPromptSubmit?.[0]
      ?.hooks[0];
    if (!hook) return { ...failed(`is not registered in ${root}/hooks/hooks.json`), remedy: 'Run ./install.sh again.' };
    const command = [hook.command, ...(hook.args ?? [])].map((word) =>
      word.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => root),
    );
    const { stdout, stderr } = Bun.spawnSync(command, {
      cwd: context.cwd,
      env: {
        ...{ PATH: context.env.PATH, SystemRoot: context.env.SystemRoot, AGENT_REGISTRY_DEBUG: '1' },
        ...{ HOME: context.userDir, USERPROFILE: context.userDir, CLAUDE_CONFIG_DIR: context.config },
      },
      stdin: Buffer.from(
        JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd: context.cwd, prompt: expected.prompt }),
      ),
      timeout: TIMEOUT_MS,
    });
    const said: unknown = stdout.length > 0 && JSON.parse(stdout.toString()).hookSpecificOutput?.additionalContext;
    if (String(said).includes(`- ${expected.id} (`))
      return {
        check: 'hook',
        status: 'ok',
        message: `The prompt hook runs, and suggested ${expected.id} for a test prompt`,
      };
    return failed(
      stderr.length > 0
        ? `failed: ${stderr.toString().slice(0, 300)}`
        : 'said nothing to a prompt that it should answer',
    );
  } catch (error) {
    return failed(`could not be run: ${causeOf(error)}`);
  }
}
