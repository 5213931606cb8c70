import fs from 'node:fs';
import { relative } from 'node:path';
import { ROOT } from '../support/world.ts';

/** npm and Node, with how they reach their registry and nothing else of the machine's. */
export function withNpm(w) {
  for (const program of ['npm', 'node'].filter((name) => !w.exists(`../tools/${name}`)))
    w.link(`../tools/${program}`, fs.realpathSync(Bun.which(program)));
  const reach = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(registry|cafile)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  );
  return {
    ...Object.fromEntries(reach),
    PATH: `${w.at('../tools')}:/usr/bin:/bin`,
    npm_config_update_notifier: 'false',
  };
}

/** The project's files with no dependencies, as a clone or a skill manager has them. */
export function bareCopy(target) {
  const left = ['node_modules', '.git', 'test', 'bench', 'scripts', 'dist'];
  fs.cpSync(ROOT, target, { recursive: true, filter: (path) => !left.includes(relative(ROOT, path)) });
  return target;
}

export async function sh(w, script, env) {
  const outcome = await w.spawn(['bash', '-ec', script], { env });
  if (outcome.status !== 0) throw new Error(`${script}: ${outcome.err}`);
  return outcome.out;
}

export const GIT = 'git -c user.name=t -c user.email=t@example.com';
