// Apart from registry-index.ts, which the prompt hook loads: this needs node:fs.
import { host, PROJECT_MARKS } from '../../clients/host.ts';
import type { Context } from '../../platform/context.ts';
import { exists } from '../../platform/without-fs.ts';
import { hasLocalHome } from '../home/local-homes.ts';

/** A project with no agents or settings of its own, nor a main checkout that may have some, shares the user's index. */
export function indexContext(context: Context): Context {
  const { project } = context;
  const hasOwn =
    !project ||
    PROJECT_MARKS.some((mark) => exists(`${project}/${mark}`)) ||
    host.mainCheckout(project, context) ||
    hasLocalHome(project, context);
  return hasOwn ? context : { ...context, project: undefined };
}
