import type { Diagnosis } from '../../clients/client-setup.ts';
import { clientSetups, hostSetup } from '../../clients/setups.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { checkBun } from './bun-checks.ts';
import { checkIndex, diagnoseFiles } from './store-checks.ts';

/** The clients come after what they rest on, so that one run with `fix` shows them working again. */
function* findings(context: Context): Generator<Diagnosis> {
  yield* checkBun(context);
  yield* checkIndex(context);
  const served = clientSetups()
    .map(({ setup }) => setup)
    .filter((setup) => setup.isInstalled(context));
  for (const setup of served.length > 0 ? served : [hostSetup()]) yield* setup.check(context);
  yield* diagnoseFiles(context);
}

function applyFix(diagnosis: Diagnosis): Diagnosis {
  if (!diagnosis.fix) return diagnosis;
  try {
    diagnosis.fix();
    return { check: diagnosis.check, status: 'fixed', message: diagnosis.message };
  } catch (error) {
    return { ...diagnosis, status: 'error', message: `${diagnosis.message}. The fix failed: ${describeError(error)}` };
  }
}

export function diagnose(context: Context, fix: boolean): Diagnosis[] {
  return Array.from(findings(context), (diagnosis) => (fix ? applyFix(diagnosis) : diagnosis));
}
