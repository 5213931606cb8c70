import { loadCompiled } from '../../../platform/compiled/load.ts';

/** Runs the start hook or the mod's bridge. Without the dependencies neither can be loaded, so this says what to do. */
export async function launch(role: 'hook' | 'bridge'): Promise<void> {
  const compiled = await loadCompiled('session-hook');
  const fault: string | undefined = compiled ? undefined : require('../../../platform/prepare.ts').prepare();
  if (fault) console.log(JSON.stringify(role === 'hook' ? { systemMessage: fault } : { fault }));
  else await (compiled ?? require('./start-main.ts')).main([role, compiled ? 'compiled' : 'source']);
}
