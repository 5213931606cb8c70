import { basename, join } from 'node:path';
import { textField } from '../../catalog/assemble.ts';
import { splitFrontMatter } from '../../catalog/front-matter.ts';
import { stemOf } from '../../catalog/ids.ts';
import type { FileList, Upstream, UpstreamFile } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import type { Context } from '../../platform/context.ts';
import { decode } from '../../platform/decode.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject, parseJson, readObject } from '../../platform/json.ts';
import type { Client } from '../client.ts';
import { folderFromEnv, scopeOf, type ToolScope, toolSource } from '../shared/places.ts';
import { readConfig, relatedOnDisk, skipAll, withFields } from '../shared/related-files.ts';
import { loadFirstOfEachName, standardSources } from '../shared/standard-skills.ts';
import { readGemini } from './agent.ts';

const AGENT_FILE = /^[^_].*\.md$/;
const agentFiles = (names: string[]): string[] => names.filter((name) => AGENT_FILE.test(name));

function overridden(file: UpstreamFile, overrides: Record<string, unknown>): Uint8Array {
  const bytes = file.read();
  const text = decode(bytes);
  const name = textField(splitFrontMatter(text).fields, 'name') ?? stemOf(file.key);
  const { enabled, tools, runConfig } = asObject(overrides[name]);
  const fields = Object.entries({ enabled, tools, maxturns: asObject(runConfig).maxTurns });
  const given = fields.filter(([, value]) => value !== undefined);
  return given.length > 0 ? Buffer.from(withFields(text, Object.fromEntries(given))) : bytes;
}

/** Applies `agents.overrides` of the settings.json in each folder, where `/agents disable` records its choice. */
function withOverrides(listing: FileList, folders: string[], fingerprint: Fingerprint): FileList {
  const read = relatedOnDisk(fingerprint);
  try {
    const layers = folders.map((folder) => readConfig(read, join(folder, 'settings.json'), parseJson));
    const overrides = Object.assign({}, ...layers.map((settings) => asObject(asObject(settings?.agents).overrides)));
    if (Object.keys(overrides).length === 0) return listing;
    return { ...listing, files: listing.files.map((file) => ({ ...file, read: () => overridden(file, overrides) })) };
  } catch (error) {
    return skipAll(listing, error);
  }
}

/** The `agents` folder of each extension, unless the last rule for the whole home folder disables that extension. */
function listExtensions(root: string, userDir: string, fingerprint: Fingerprint): FileList {
  const enablement = readObject(join(root, 'extension-enablement.json'), fingerprint);
  const isEnabled = (name: string): boolean => {
    const rules = [asObject(enablement[name]).overrides].flat();
    return rules.lastIndexOf(`!${userDir}/*`) <= rules.lastIndexOf(`${userDir}/*`);
  };
  const narrow = (names: string[], folder: string): string[] => {
    if (folder === root) return names.filter((name) => isEnabled(name) && !AGENT_FILE.test(name));
    return basename(folder) === 'agents' ? agentFiles(names) : ['agents'];
  };
  return walk(root, { match: AGENT_FILE, format: 'gemini', narrow }, fingerprint);
}

/** The variable stands for the home folder, and not for `.gemini` itself. */
const geminiFolder = (context: Context): string => join(folderFromEnv(context, 'GEMINI_CLI_HOME', ''), '.gemini');

function agentSources(context: Context, scope: ToolScope): Upstream[] {
  const home = geminiFolder(context);
  const folder = scope.project ? join(scope.project, '.gemini') : home;
  const [agents, extensions] = [join(folder, 'agents'), join(home, 'extensions')];
  const options = { match: AGENT_FILE, format: 'gemini', boundary: scope.project, narrow: agentFiles } as const;
  const own = toolSource('gemini', scope, agents, (fingerprint) =>
    withOverrides(walk(agents, options, fingerprint), [...new Set([home, folder])], fingerprint),
  );
  const fromExtensions = toolSource('gemini-extensions', scope, extensions, (fingerprint) =>
    withOverrides(listExtensions(extensions, context.userDir, fingerprint), [home], fingerprint),
  );
  return scope.project ? [own] : [own, fromExtensions];
}

export const gemini: Client = {
  id: 'gemini',
  title: 'Gemini CLI',
  agents: {
    format: 'gemini',
    folders: ['.gemini/agents'],
    read: readGemini,
    sources: (context, scope) => agentSources(context, scopeOf(context, scope)),
  },
  skills: {
    sources: (context) =>
      standardSources('gemini', { project: '.gemini/skills', user: join(geminiFolder(context), 'skills') }, context),
    load: loadFirstOfEachName,
  },
};
