// Claude Code reads an organisation's settings from /etc. These helpers give one process its own view of /etc,
// in a private mount namespace, so the machine's is never written.
import fs from 'node:fs';
import { join } from 'node:path';
import { ROOT, Sandbox } from './sandbox.ts';

const MOUNT_AND_RUN = [
  'mount -t overlay overlay -o "lowerdir=/etc,upperdir=$0/upper,workdir=$0/work" /etc',
  // The kernel makes this folder with no permissions, which would keep anyone but root from removing the sandbox.
  'chmod 700 "$0/work/work"',
  'exec "$@"',
].join(' && ');

/** The least that switches the organisation's default policy on. An empty object does not. */
export const ANY_POLICY = { 'managed-settings.json': { cleanupPeriodDays: 30 } };

/** The words to put before a command, so that it finds these files in /etc/claude-code. */
export function underManagedSettings(sandbox: Sandbox, files: Record<string, string | object> = ANY_POLICY): string[] {
  const layers = fs.mkdtempSync(join(sandbox.root, 'etc-'));
  for (const folder of ['upper', 'work']) fs.mkdirSync(join(layers, folder));
  for (const [path, content] of Object.entries(files)) sandbox.write(join(layers, 'upper/claude-code', path), content);
  const userNamespace = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  return ['unshare', '--mount', ...userNamespace, 'sh', '-c', MOUNT_AND_RUN, layers];
}

/** Whether this machine allows that. If not, it prints why the tests that need it are skipped. */
export async function canHaveManagedSettings(): Promise<boolean> {
  const sandbox = new Sandbox();
  const check = [...underManagedSettings(sandbox), 'test', '-f', '/etc/claude-code/managed-settings.json'];
  const { status, err } = await sandbox.spawn(check).catch((error) => ({ status: 1, err: String(error) }));
  sandbox.dispose();
  if (status !== 0) console.warn(`Skipping the tests of managed settings: no private mount namespace. ${err.trim()}`);
  return status === 0;
}

/**
 * Makes the administrator's install, from a home of its own. The launcher starts a command under the managed settings
 * that the installer printed, and with the install's folder read-only.
 */
export async function installAsAdministrator(
  sandbox: Sandbox,
  otherSettings: object = {},
): Promise<{ root: string; settings: object; launcher: string[] }> {
  const root = join(sandbox.root, 'opt/agent-registry');
  const env = { HOME: join(sandbox.root, 'administrator') };
  const { status, out, err } = await sandbox.spawn(['sh', join(ROOT, 'install.sh'), '--managed', root], { env });
  if (status !== 0) throw new Error(`install.sh --managed exited ${status}: ${err}`);
  const settings = JSON.parse(out.slice(out.indexOf('\n{')));
  const managed = underManagedSettings(sandbox, { 'managed-settings.json': { ...settings, ...otherSettings } });
  return { root, settings, launcher: [...managed, 'sh', '-c', 'mount --bind -o ro "$0" "$0" && exec "$@"', root] };
}
