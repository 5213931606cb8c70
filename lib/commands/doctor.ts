import type { Diagnosis } from '../clients/client-setup.ts';
import { diagnose } from '../setup/doctor/doctor.ts';
import { DRY_RUN, defineCommand, isDryRun } from './cli/command.ts';
import { dim, green, pad, red, wrap, yellow } from './cli/style.ts';

const PAINT: Record<Diagnosis['status'], (text: string) => string> = {
  ok: green,
  fixed: green,
  warning: yellow,
  error: red,
};
const INDENT = 9;

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'It exits 1 when it finds an error.',
  options: {
    fix: {
      help: 'Rebuild the index, point the hooks at Bun, fix file modes and switch off a second copy, where needed',
    },
    ...DRY_RUN,
  },
  run(invocation) {
    const { context, flags, terminal } = invocation;
    const found = diagnose(context, flags.fix === true && !isDryRun(invocation));
    const findings = found.map(({ fix, ...finding }) => ({ ...finding, fixable: fix !== undefined }));
    const ok = findings.every(({ status }) => status !== 'error');
    const lines = findings.flatMap(({ status, message, remedy, fixable }) => {
      const [first = '', ...rest] = wrap(message, INDENT, terminal);
      const advice = fixable && flags.fix ? 'Would fix this.' : remedy;
      return [
        PAINT[status](pad(status, INDENT)) + first.trimStart(),
        ...rest,
        ...(advice ? [dim(`${' '.repeat(INDENT)}→ ${advice}`)] : []),
      ];
    });
    return { json: { ok, findings }, count: findings.length, status: ok ? 0 : 1, lines: () => lines };
  },
});
