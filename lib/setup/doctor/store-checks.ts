import type { Diagnosis } from '../../clients/client-setup.ts';
import { host } from '../../clients/host.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { count } from '../../platform/text.ts';
import { indexContext } from '../../store/index/index-context.ts';
import { readIndex } from '../../store/index/registry-index.ts';
import { isFresh } from '../../store/index/saved-fingerprint.ts';
import { inspect, transact } from '../../store/transact.ts';

export function checkIndex(context: Context): Diagnosis[] {
  const index = readIndex(indexContext(context));
  if (!index || !isFresh(indexContext(context))) {
    const message = `The index is ${index ? 'out of date' : 'missing or damaged'}`;
    const remedy = 'Run "agent-registry rebuild"; the next conversation does it too.';
    return [{ check: 'index', status: 'warning', message, remedy, fix: () => transact(context, {}, () => undefined) }];
  }
  const { warnings, partial } = index.header;
  return [
    { check: 'index', status: 'ok', message: `The index is up to date, with ${count(index.count(), 'agent')}` },
    ...[...new Set([...warnings, ...partial])].map(
      (message): Diagnosis => ({
        check: 'index',
        status: 'warning',
        message,
        remedy: 'Fix or remove what it names, then run "agent-registry rebuild".',
      }),
    ),
  ];
}

/** Agent files that Claude Code silently drops or misreads, and those that we cannot read either. */
export function diagnoseFiles(context: Context): Diagnosis[] {
  try {
    const found = inspect(context)
      .sources.filter(({ upstream }) => upstream.isAgentsFolder)
      .flatMap(({ originals, unregistered, passed }) => {
        const registered = new Set(originals.values());
        const dropped = [...registered, ...unregistered].filter(({ definition }) => definition.clientFault);
        return [
          ...dropped.map((item) => ({
            message: `${host.title} ${item.definition.clientDrops ? 'drops' : 'misreads'} ${item.file.path}: ${item.definition.clientFault}`,
            remedy: registered.has(item)
              ? 'It runs from the registry all the same. Fix the header to have it load without us.'
              : 'Fix the header, or register it with "agent-registry init".',
          })),
          ...passed
            .filter(({ bystander }) => !bystander)
            .map(({ path, cause }) => ({
              message: `${path} is skipped: ${cause}`,
              remedy: 'Fix or remove the file.',
            })),
        ];
      });
    if (found.length === 0)
      return [{ check: 'files', status: 'ok', message: `${host.title} can read every agent file` }];
    return found.map((finding) => ({ check: 'files', status: 'warning', ...finding }));
  } catch (error) {
    return [
      {
        check: 'index',
        status: 'error',
        message: describeError(error),
        remedy: 'Fix what it names; nothing was changed.',
      },
    ];
  }
}
