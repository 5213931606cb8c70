// What the rest of the product knows of a coding client. clients.ts has one such row for each.
import type { AgentDefinition, AgentFormat } from '../catalog/definition.ts';
import type { Cost, Entry, PlanOptions } from '../catalog/entry.ts';
import type { IndexedAgent, Internals } from '../catalog/record.ts';
import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import type { FormatReader } from './shared/reader.ts';
import type { SkillFile } from './shared/skill-files.ts';

export interface Client {
  /** For flags and stored data, such as `codex`. */
  id: string;
  /** For messages. */
  title: string;
  agents?: AgentSupport;
  skills?: SkillSupport;
}

export interface AgentSupport {
  /** The `format` of its agents' records. */
  format: AgentFormat;
  /** How the paths of its agents folders end, as `parent/folder`. They tell a file's format in a mixed collection. */
  folders: string[];
  read: FormatReader;
  /** Its well-known places, whether or not they exist. */
  sources(context: Context, scope: 'user' | 'project', fingerprint: Fingerprint): Upstream[];
}

/** A folder or plugin with skills. They are read where they lie. Sources with one `location` hold the same files. */
export type SkillSource = Upstream<SkillFile>;

export interface FoundSkill {
  source: SkillSource;
  file: SkillFile;
  definition: SkillDefinition;
}

/** A skill or slash command as read from its file. It has an agent's fields, so one index serves both. */
export interface SkillDefinition extends AgentDefinition {
  kind: 'skill';
  /** The description in its header. Undefined when there is none. */
  listedDescription?: string;
  /** The first line of the body, which a client may list in place of a description. */
  firstLine?: string;
  whenToUse?: string;
  /** It has `paths`, so it is loaded only once the model has touched such a file. */
  conditional: boolean;
  /** It has `user-invocable: false`, so only the model can start it. */
  modelOnly: boolean;
}

/** What a client makes of one skill. */
export interface LoadedSkill extends Pick<Internals, 'listed' | 'entry' | 'denied' | 'conditional'> {
  name: string;
  /** A second name that the client takes too. */
  alias?: string;
  /** The client does not load it, since it is faulty or switched off, or another skill has its name. */
  isPassedOver?: boolean;
  /** The client's settings keep it from the model. */
  manualOnly?: boolean;
}

export interface SkillSupport {
  /** In the order in which the client looks. */
  sources(context: Context, fingerprint: Fingerprint): SkillSource[];
  /** One answer for each skill of those sources, in the same order. */
  load(found: FoundSkill[], context: Context, fingerprint: Fingerprint): LoadedSkill[];
}

export interface ProjectFolders {
  /** The folders whose agents the host loads, nearest first. */
  loaded: string[];
  /** Set in a git worktree: its root, and the root of its main checkout. */
  worktree?: { root: string; main: string };
}

/** The client that runs the registry's agents, whichever client they were written for. Our homes lie in its folders. */
export interface Host extends Pick<Client, 'id' | 'title'> {
  /** The agent types that it ships. Only a file that it loads takes one of these names from it. */
  builtInAgents: string[];
  /** The variables of the environment that move what it loads. An index is good for one set of their values. */
  placeVariables: string[];
  agentsFolder(context: Context, scope: 'user' | 'project'): string;
  projectFolders(context: Context): ProjectFolders;
  /** The main checkout, if the folder is the root of a git worktree. */
  mainCheckout(folder: string, context: Context): string | undefined;
  /** Fills in the variables that the host fills in when it runs an agent's or a skill's text. */
  expand(text: string, record: IndexedAgent): string;
}

/** What the host's listings hold and cost, for the figures. */
export interface HostListing {
  options: PlanOptions;
  /** Our own skill's entry. */
  own: Cost;
  /** All else in a conversation's first request. `baseBytes` are its system prompt and tools, if a transcript shows them. */
  rest(baseBytes?: number): Cost;
  /** The entries that it should list for these records, until a conversation has shown the real ones. */
  expected(records: IndexedAgent[], header: { unregistered: Cost }, skillRoom?: number): Entry[];
}

/** Something wrong in a file. `code` is stable, for scripts. */
export interface FileFault {
  code: string;
  message: string;
  isError?: boolean;
}

export interface AgentFileOptions {
  name: string;
  /** It keeps its description. Otherwise it gets the shortest that the host accepts. */
  isDescribed: boolean;
  /** It keeps every field that the host reads in its own file, also those that we do not know. */
  isAsWritten: boolean;
  /** It keeps its hooks, servers and permission mode. */
  isTrusted: boolean;
}

/** What takes the parsers, which a prompt must not wait for. */
export interface HostFiles {
  /** A generated file that makes the host run this agent. `bytes` are those of the agent's own file. */
  agentFile(definition: AgentDefinition, bytes: Uint8Array, options: AgentFileOptions): string;
  /** An agent's own text, with the changes that were made to its generated file. Undefined if they cannot be told. */
  carryEdit(own: Uint8Array, generated: string, edited: Uint8Array): string | undefined;
  /** The line that the host sends for an agent with every request. Given the file's text, it is exact. */
  listingLine(name: string, definition: AgentDefinition, text?: string): string;
  /** `name` comes from the path, and `description` is one that a plugin gives in place of the file's own. */
  readSkill(bytes: Uint8Array, name: string, description?: string): SkillDefinition;
  /** Pass the definition of a file that lies where the host reads it, to learn too whether the host drops or misreads it. */
  checkAgent(bytes: Uint8Array, definition?: AgentDefinition): FileFault[];
  /** For a file in the host's agents folder that we refused for `cause`, or with no cause took for notes. */
  checkUnread(bytes: Uint8Array, key: string, cause?: string): FileFault | undefined;
  checkSkill(bytes: Uint8Array): FileFault[];
  /** Tells whether the user's permission rules deny an agent. */
  deniedAgents(context: Context, fingerprint: Fingerprint): (agent: IndexedAgent) => boolean;
}

/** What users must do with the host's own commands, since we never edit its settings. */
export interface HostAdvice {
  disablePlugin(id: string, isProjects: boolean): string;
  /** Whether the plugin in this folder has hooks or servers, whose use no history shows. */
  hasOtherParts(root: string): boolean;
  /** How to install the skills of a folder or repository, which has files at these paths. */
  installSkills(location: string, paths: string[], context: Context): string;
}
