import { posix } from 'node:path';
import type { FileList, UpstreamFile } from '../../catalog/upstream.ts';
import { AGENT_FILE_NAMES, joinWorkspace, PRIVATE_FILE_NAMES } from '../../catalog/workspace.ts';
import { decode } from '../../platform/decode.ts';

export const SHARED_FILE_NAMES: string[] = AGENT_FILE_NAMES.filter((name) => !PRIVATE_FILE_NAMES.includes(name));

/** Any repository may have an AGENTS.md. A workspace also has another of the files, or a SOUL.md or IDENTITY.md. */
export function isWorkspace(names: string[]): boolean {
  const present = AGENT_FILE_NAMES.filter((name) => names.includes(name));
  return (
    present.includes('SOUL.md') ||
    present.includes('IDENTITY.md') ||
    (present.length > 1 && names.includes('AGENTS.md') && !names.includes('agents'))
  );
}

/** Turns the files of each workspace into one agent, keyed `<folder>.md`. */
export function collapseWorkspaces(listing: FileList, rootName: string): FileList {
  const isPart = (file: UpstreamFile): boolean => SHARED_FILE_NAMES.includes(posix.basename(file.key));
  const files = listing.files.filter((file) => !isPart(file));
  for (const [folder, parts] of Map.groupBy(listing.files.filter(isPart), (file) => posix.dirname(file.key))) {
    const read = (): Uint8Array =>
      Buffer.from(joinWorkspace(parts.map((part) => ({ name: posix.basename(part.key), text: decode(part.read()) }))));
    const path = posix.dirname(parts[0]?.path ?? folder);
    files.push({ key: `${folder === '.' ? rootName : folder}.md`, path, format: 'workspace', read });
  }
  return { files, skipped: listing.skipped };
}
