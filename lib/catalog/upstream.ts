import type { Fingerprint } from '../platform/fingerprint.ts';
import type { AgentFormat } from './definition.ts';

/** Gives a file's bytes. One that gives a file on the disk unchanged also says what state that file was in. */
export interface Reader {
  (): Uint8Array;
  /** See `signatureOf`. */
  signature?: number;
  changedMs?: number;
}

export interface UpstreamFile {
  /** Its path below the source, with `/`. */
  key: string;
  /** Where it is, for messages. */
  path: string;
  /** Absent: told from the path and the bytes. */
  format?: AgentFormat;
  permissions?: number;
  /** It is an agent, whether or not it reads as one. */
  isAgent?: boolean;
  /** Why removing it would harm something else. */
  tied?: string;
  read: Reader;
}

export interface Skipped {
  key: string;
  path: string;
  cause: string;
}

export interface FileList<File extends UpstreamFile = UpstreamFile> {
  files: File[];
  /** What is there but could not be looked at. Agents at or below such a key are never archived. */
  skipped: Skipped[];
}

/** Where agents or skills come from. The store asks what a source can do; its `kind` is only for showing and storing. */
export interface Upstream<File extends UpstreamFile = UpstreamFile> {
  id: string;
  /** The host's id for its own folders, or `plugin`, `tool`, `workspace`, `folder`, `git`, `custom` or `import`. */
  kind: string;
  /** Which home it belongs to. */
  scope: 'user' | 'project';
  /** A path or URL, for people. */
  location: string;
  /** The folder that keys are relative to, where there is one. */
  root?: string;
  /** The prefix under which Claude Code lists its agents, for a plugin. */
  namespace?: string;
  /** The folders that follow that prefix in the name of the agent at `key`. */
  foldersOf?(key: string): string[];
  /** It is Claude Code's own agents folder, where a restore puts files back. */
  isAgentsFolder?: true;
  /** The user or a program added it, so all its agents are taken. Other sources are found at well-known paths. */
  isAdded?: true;
  /** It is read once, and not followed afterwards. */
  isImport?: true;
  /** Of a git repository: the commit that it is to be read at, or once fetched the one that was read. */
  commit?: string;
  /** Of a git repository that was fetched: the path of every file, agent or not. */
  paths?: string[];
  /** Brings a remote source within reach of `list`. Only an explicit sync calls it. */
  fetch?(): Promise<void>;
  /** Throws when the source cannot be reached. */
  list(fingerprint: Fingerprint): FileList<File>;
  /** Absent on a read-only source. */
  write?(key: string, bytes: Uint8Array): void | Promise<void>;
  remove?(key: string): void | Promise<void>;
}
