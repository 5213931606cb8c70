import fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { walk } from '../../catalog/walk.ts';
import { destinationOf, isInWorkingTree } from '../../platform/boundary.ts';
import type { Context } from '../../platform/context.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { type Fingerprint, signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { homeDir } from '../../platform/paths.ts';
import { type Content, contentOf } from '../home/content.ts';
import type { FileCache } from '../home/file-cache.ts';
import { emptyManifest } from '../home/manifest.ts';
import { type ManifestFile, readManifest } from '../home/manifest-file.ts';
import { readTeamSources, SOURCES_FILE, type TeamSource } from '../home/team-sources.ts';

/** A file's key may gain a folder or two on its way into a home. */
export const EXTRA_DEPTH = 4;
export const AGENT_FILE = /\.(md|toml|json)$/i;

/** A project's own home, as it was read. Anyone may have written it, so it is only data. `Publisher` alone writes it. */
export class TeamHome {
  readonly dir: string;
  /** The project's `.claude` is a link to a folder elsewhere, so its home is only read. */
  readonly isElsewhere: boolean;
  exists = false;
  saved: ManifestFile = { manifest: emptyManifest() };
  /** The files in `agents/`, by path. */
  readonly files = new Map<string, Content>();
  /** The paths of those that an entry accounts for. Any other file is not ours to touch. */
  readonly accounted = new Set<string>();
  /** It still holds a moved agent whose original is back. */
  isOutdated = false;
  /** What is in `agents/` but could not be read, with the cause. */
  readonly unreadable = new Map<string, string>();
  /** The git repositories that the team shares. */
  sources: TeamSource[];
  /** Why their file cannot be used. */
  readonly sourcesFault?: string;
  private readonly realDir: string;
  private readonly settingsSignature: number;

  constructor(
    context: Context,
    readonly project: string,
    backupPath: string,
    fingerprint: Fingerprint,
    cache?: FileCache,
  ) {
    this.dir = homeDir({ ...context, project }, 'project');
    const parent = destinationOf(dirname(this.dir));
    this.realDir = join(parent, basename(this.dir));
    this.isElsewhere = !isInWorkingTree(parent, project);
    this.settingsSignature = signatureOf(statOrMissing(join(this.dir, 'settings.json')));
    this.exists = fingerprint.add(this.readable('manifest.json')) !== undefined;
    this.saved = readManifest(this.readable('manifest.json'), (path) => this.readable(path), backupPath);
    const { sources, fault } = readTeamSources(this.readable(SOURCES_FILE), fingerprint);
    [this.sources, this.sourcesFault] = [sources, fault];
    if (fingerprint.add(this.readable('agents'))) this.readFiles(fingerprint, cache);
  }

  /** A path in the home. It throws if a link is on the way, since a link could lead to any file of the project. */
  readable(...parts: string[]): string {
    const path = join(this.dir, ...parts);
    if (destinationOf(path) === join(this.realDir, relative(this.dir, path))) return path;
    throw new RegistryError(
      `${path} leads outside its place in the project's home, so it is not used; replace the link with a real file or folder`,
    );
  }

  writable(...parts: string[]): string {
    if (!this.isElsewhere) return this.readable(...parts);
    throw new RegistryError(
      `${dirname(this.dir)} leads outside the project's files, so nothing is stored there. Its agents can still be registered as copies.`,
    );
  }

  /** Whether `settings.json` has been written since the home was read. */
  settingsChanged(): boolean {
    return signatureOf(statOrMissing(join(this.dir, 'settings.json'))) !== this.settingsSignature;
  }

  private readFiles(fingerprint: Fingerprint, cache?: FileCache): void {
    const options = { match: AGENT_FILE, boundary: join(this.realDir, 'agents'), extraDepth: EXTRA_DEPTH };
    const { files, skipped } = walk(this.readable('agents'), options, fingerprint);
    for (const { key, cause } of skipped) this.unreadable.set(key, cause);
    for (const file of files) {
      try {
        if (fs.lstatSync(file.path).isSymbolicLink()) throw new RegistryError('it is a link');
        this.files.set(file.key, cache?.contentOf(file) ?? contentOf(file.read(), file.permissions));
      } catch (error) {
        this.unreadable.set(file.key, causeOf(error));
      }
    }
  }
}
