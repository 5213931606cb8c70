import type { AgentDefinition } from '../../catalog/definition.ts';
import type { Metadata } from '../../catalog/metadata.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import type { Content } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { SourceState } from '../sync/source-state.ts';

/** An agent's record, with the definition that it was made from. */
export interface ResolvedAgent {
  agent: IndexedAgent;
  definition: AgentDefinition;
  /** The file's, with the user's overrides. */
  metadata: Metadata;
  /** A plugin's agents always go by `plugin:name`. */
  namespace?: string;
}

/** One that a home holds. */
export interface StoredAgent extends ResolvedAgent {
  entry: ManifestEntry;
  /** The original's, or that of the home's file where there is none. */
  content: Content;
  home: Home;
  source?: SourceState;
}
