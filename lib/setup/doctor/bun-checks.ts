import fs from 'node:fs';
import type { Diagnosis } from '../../clients/client-setup.ts';
import type { Context } from '../../platform/context.ts';
import { BUN_VERSION, isRecent, runtimeIn, versionOf } from '../../platform/find-bun.js';
import { recordRuntime, runtimePath } from '../../platform/runtime.ts';

const TOO_OLD = `older than ${BUN_VERSION}, and would misread agent files`;

function checkOwnBun(context: Context): Diagnosis {
  const path = [runtimeIn(context.packageRoot)].find(fs.existsSync) ?? runtimePath(context);
  const version = versionOf(path);
  if (isRecent(version)) return { check: 'bun', status: 'ok', message: `Bun ${version}; the hooks start ${path}` };
  const absent = fs.existsSync(path) ? 'does not run on this machine' : 'is missing';
  return {
    check: 'bun',
    status: 'warning',
    message: `${path} ${version ? `is Bun ${version}, which is ${TOO_OLD}` : absent}, so the hooks need one on their PATH, which is often short`,
    remedy: 'Run "agent-registry doctor --fix".',
    fix: () => recordRuntime(context, process.execPath),
  };
}

export function* checkBun(context: Context): Generator<Diagnosis> {
  yield checkOwnBun(context);
  const onPath = Bun.which('bun', { PATH: context.env.PATH });
  const version = onPath ? versionOf(onPath) : undefined;
  if (version && !isRecent(version))
    yield {
      check: 'bun',
      status: 'ok',
      message: `Bun ${version} on PATH is passed over: it is ${TOO_OLD} (${onPath})`,
    };
}
