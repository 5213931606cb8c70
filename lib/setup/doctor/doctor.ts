import {
  checkClient,
  checkMod,
  checkSkills,
  checkUnregistered,
} from '../../clients/claude/setup/conversation-checks.ts';
import { checkHook } from '../../clients/claude/setup/hook-check.ts';
import { checkBun, checkInstall, installRoots } from '../../clients/claude/setup/install-checks.ts';
import type { Diagnosis } from '../../clients/client-setup.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { checkFiles, checkIndex } from './store-checks.ts';

/** The hook comes after what it rests on, so that one run with `fix` shows it working again. */
const CHECKS: ((context: Context) => Diagnosis[])[] = [
  checkBun,
  checkInstall,
  checkIndex,
  (context) =>
    installRoots(context)
      .slice(0, 1)
      .map((root) => checkHook(context, root)),
  checkClient,
  checkMod,
  checkUnregistered,
  checkSkills,
  checkFiles,
];

function mend(diagnosis: Diagnosis): Diagnosis {
  if (!diagnosis.fix) return diagnosis;
  try {
    diagnosis.fix();
    return { check: diagnosis.check, status: 'fixed', message: diagnosis.message };
  } catch (error) {
    return { ...diagnosis, status: 'error', message: `${diagnosis.message}. The fix failed: ${describeError(error)}` };
  }
}

export function diagnose(context: Context, fix: boolean): Diagnosis[] {
  return CHECKS.flatMap((check) => check(context).map((diagnosis) => (fix ? mend(diagnosis) : diagnosis)));
}
