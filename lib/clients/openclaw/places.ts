import { basename, dirname, join, resolve } from 'node:path';
import { MARKDOWN, writableFolder } from '../../catalog/folder.ts';
import type { FileList, Upstream } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import type { Context } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';
import { folderFromEnv, toolSource } from '../shared/places.ts';
import { readConfig, relatedOnDisk, skipAll } from '../shared/related-files.ts';
import { collapseWorkspaces, SHARED_FILE_NAMES } from './collapse.ts';
import { type ToolPolicy, toolPolicyOf, withPolicy } from './policy.ts';

const WORKSPACE_NAME = /^workspace(-.+)?$/;
const sharedFiles = (names: string[]): string[] => names.filter((name) => SHARED_FILE_NAMES.includes(name));

interface Roster {
  /** The agents that openclaw.json or the environment place, by their workspace's path. */
  agents: Map<string, { id: string; policy?: ToolPolicy }>;
  /** For a workspace that no entry names. */
  defaultPolicy?: ToolPolicy;
}

function stateFolder(context: Context, fingerprint: Fingerprint): string {
  if (context.env.OPENCLAW_STATE_DIR) return folderFromEnv(context, 'OPENCLAW_STATE_DIR', '');
  const usual = join(folderFromEnv(context, 'OPENCLAW_HOME', ''), '.openclaw');
  // Earlier releases kept a profile's workspace in the usual folder.
  const ofProfile = context.env.OPENCLAW_PROFILE && `${usual}-${context.env.OPENCLAW_PROFILE}`;
  return ofProfile && fingerprint.add(ofProfile) ? ofProfile : usual;
}

/** Only workspaces and tool policies are taken from openclaw.json, which holds credentials too. */
function readRoster(context: Context, root: string, fingerprint: Fingerprint): Roster {
  const { env } = context;
  const path = env.OPENCLAW_CONFIG_PATH
    ? folderFromEnv(context, 'OPENCLAW_CONFIG_PATH', '')
    : join(root, 'openclaw.json');
  const config = readConfig(relatedOnDisk(fingerprint), path, Bun.JSON5.parse) ?? {};
  const { defaults, list, entries } = asObject(config.agents);
  const home = folderFromEnv(context, 'OPENCLAW_HOME', '');
  const place = (written: unknown): string | undefined =>
    typeof written === 'string' && written.trim()
      ? resolve(
          root,
          written.replace(/^~(?=\/)/, () => home),
        )
      : undefined;
  const fromEnv = env.OPENCLAW_WORKSPACE_DIR ? folderFromEnv(context, 'OPENCLAW_WORKSPACE_DIR', '') : undefined;
  const mains = [place(asObject(defaults).workspace), fromEnv].flatMap((folder) => folder ?? []);

  const defaultPolicy = toolPolicyOf(config, {});
  const agents: Roster['agents'] = new Map(
    mains.map((folder) => [folder, { id: basename(folder), policy: defaultPolicy }]),
  );
  const declared = [
    ...(Array.isArray(list) ? list.map(asObject) : []),
    ...Object.entries(asObject(entries)).map(([id, entry]) => ({ ...asObject(entry), id }) as Record<string, unknown>),
  ];
  const main = declared.find((entry) => entry.default === true) ?? declared[0];
  for (const entry of declared) {
    const id = String(entry.id);
    // Where an entry with no `workspace` lives has changed between releases, so each of those places counts.
    const usual = [join(root, `workspace-${id}`), ...mains.map((folder) => join(folder, id))];
    const own = place(entry.workspace);
    for (const folder of own ? [own] : entry === main ? [...usual, ...mains, join(root, 'workspace')] : usual)
      agents.set(folder, { id, policy: toolPolicyOf(config, entry) });
  }
  return { agents, defaultPolicy };
}

function withPolicies(listing: FileList, roster: Roster): FileList {
  const files = listing.files.map((file) => {
    const { policy } = roster.agents.get(file.path) ?? { policy: roster.defaultPolicy };
    return policy ? { ...file, read: () => withPolicy(file.read(), policy) } : file;
  });
  return { ...listing, files };
}

function listElsewhere(root: string, roster: Roster, fingerprint: Fingerprint): FileList {
  const listing: FileList = { files: [], skipped: [] };
  const elsewhere = [...roster.agents].filter(
    ([path]) => dirname(path) !== root || !WORKSPACE_NAME.test(basename(path)),
  );
  for (const [folder, { id }] of elsewhere) {
    const key = `${id}.md`;
    if (!isSafeKey(key) || listing.files.some((file) => file.key === key)) continue;
    if (!fingerprint.add(folder)) continue;
    const { files, skipped } = collapseWorkspaces(
      walk(folder, { match: MARKDOWN, narrow: sharedFiles }, fingerprint),
      id,
    );
    listing.files.push(...files);
    listing.skipped.push(...skipped.map((part) => ({ ...part, key })));
  }
  return withPolicies(listing, roster);
}

/**
 * The workspaces in OpenClaw's state folder, and those that its settings or environment place elsewhere. The
 * credentials and sessions that lie beside them are never entered.
 */
export function openClawSources(context: Context, fingerprint: Fingerprint): Upstream[] {
  const root = stateFolder(context, fingerprint);
  const narrow = (names: string[]): string[] => [
    ...sharedFiles(names),
    ...names.filter((name) => WORKSPACE_NAME.test(name)),
  ];
  const folder = writableFolder({ id: 'openclaw', kind: 'workspace', scope: 'user' }, root, {
    match: MARKDOWN,
    narrow,
  });
  const list: Upstream['list'] = (seen) => {
    const listing = collapseWorkspaces(folder.list(seen), 'openclaw');
    try {
      return withPolicies(listing, readRoster(context, root, seen));
    } catch (error) {
      return skipAll(listing, error);
    }
  };
  const elsewhere = toolSource('openclaw-elsewhere', {}, root, (seen) =>
    listElsewhere(root, readRoster(context, root, seen), seen),
  );
  return [
    { ...folder, list },
    { ...elsewhere, kind: 'workspace', root: undefined },
  ];
}
