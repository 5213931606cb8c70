import { dirname, normalize, posix } from 'node:path';
import type { Listing, UpstreamFile } from '../catalog/upstream.ts';
import { isSafeKey } from '../platform/boundary.ts';
import { causeOf } from '../platform/errors.ts';
import { joinCodexRoles } from './codex/roles.ts';
import { joinKiroFiles } from './kiro/client.ts';
import { configEntries, definesAgent, joinOpenCodeAgent } from './opencode/config.ts';
import { type ReadRelated, readSettings, relatedAmong } from './shared/related-files.ts';

/** Beside a tool's agents, these hold parts of agents or slash commands, but no agent. */
const IN_PROMPTS_FOLDER = /(^|\/)\.(kiro|opencode|codex|github|copilot)\/prompts\//;

function joinOpenCodeConfig(listing: Listing, read: ReadRelated, config: UpstreamFile): Listing {
  const others = listing.files.filter((file) => file !== config);
  try {
    const entries = configEntries(readSettings(read, config.path, Bun.JSONC.parse) ?? {}, config.path, read);
    const prompts = new Set(entries.flatMap(({ promptFiles }) => promptFiles));
    const files = new Map(others.filter(({ path }) => !prompts.has(normalize(path))).map((file) => [file.key, file]));
    const beside = posix.dirname(config.key);
    const folder = /(^|\/)\.?opencode$/.test(beside) ? beside : posix.join(beside, '.opencode');
    for (const [name, group] of Map.groupBy(entries, (entry) => entry.name)) {
      const [usual = '', ...more] = [`${folder}/agents`, `${folder}/agent`].map((place) => `${place}/${name}.md`);
      const own = [usual, ...more].flatMap((key) => others.find((file) => file.key === key) ?? []).slice(0, 1);
      const key = own[0]?.key ?? usual;
      if (isSafeKey(key) && (own.length > 0 || group.some(definesAgent)))
        files.set(key, joinOpenCodeAgent(key, group, own));
    }
    return { ...listing, files: [...files.values()] };
  } catch (error) {
    return {
      files: others,
      skipped: [...listing.skipped, { key: config.key, path: config.path, cause: causeOf(error) }],
    };
  }
}

/** In a folder or repository of mixed files, joins those that make one agent of Kiro, Codex or OpenCode. */
export function joinToolFiles(whole: Listing, root: string): Listing {
  const read = relatedAmong(whole);
  let listing = joinKiroFiles(whole, read, ({ path }) => /^.*\/\.kiro(?=\/)/.exec(path)?.[0] ?? root);
  for (const file of whole.files) {
    if (/(^|\/)opencode\.jsonc?$/.test(file.key)) listing = joinOpenCodeConfig(listing, read, file);
    if (posix.basename(file.key) !== 'config.toml' || !dirname(file.path).endsWith('/.codex')) continue;
    const agents = posix.join(posix.dirname(file.key), 'agents');
    listing = joinCodexRoles(listing, read, file.path, (name) => `${agents}/${name}.toml`);
  }
  return {
    ...listing,
    files: listing.files.filter(({ key }) => !IN_PROMPTS_FOLDER.test(key) || key.endsWith('.agent.md')),
  };
}
