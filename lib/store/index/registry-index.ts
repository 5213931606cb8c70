import { existsSync } from 'node:fs';
import type { Indexed } from '../../agent/record.ts';
import type { Place } from '../../platform/context.ts';
import { mapFile, mapInParts } from '../../platform/map-file.ts';
import { cachePath, digest } from '../../platform/paths.ts';
import { type ByteSource, openIndex, type SearchIndex } from '../../search/query/index-reader.ts';
import type { Settings } from '../settings/settings.ts';

/** Raise it when a record or the header changes shape. */
export const VIEW_VERSION = 1;

export interface ViewHeader {
  version: number;
  settings: Pick<Settings, 'threshold' | 'suggestions' | 'catalog_budget' | 'enforce' | 'enforce_allow'>;
  /** The names of agents that Claude Code loads and we do not manage. */
  reserved: string[];
  /** Faults in the settings. */
  warnings: string[];
  /** Why some agents are missing or may be out of date. */
  partial: string[];
  /** The user has no agents, and the starters stand in. */
  startersOnly: boolean;
}

/** All that shows from one folder, in one file: the search index, with each agent's record and the settings. */
export class View {
  readonly index: SearchIndex;
  readonly header: ViewHeader;
  private all?: Indexed[];

  constructor(bytes: ByteSource) {
    this.index = openIndex(bytes);
    this.header = JSON.parse(this.index.header());
    if (this.header.version !== VIEW_VERSION) throw new Error('the index is of another version');
  }

  /** The agent with exactly this id, without parsing the others. */
  byId(id: string): Indexed | undefined {
    const mark = `"id":${JSON.stringify(id)}`;
    for (let doc = 0; doc < this.index.size; doc++) {
      const text = this.index.payload(doc);
      const agent: Indexed | undefined = text.includes(mark) ? JSON.parse(text) : undefined;
      if (agent?.id === id) return agent;
    }
    return undefined;
  }

  agents(): Indexed[] {
    this.all ??= Array.from({ length: this.index.size }, (_, doc) => JSON.parse(this.index.payload(doc)));
    return this.all;
  }
}

/** A project with no `.claude` has no home, settings or agents of its own, and shares the user's view. */
export function viewPlace(place: Place): Place {
  return place.project && !existsSync(`${place.project}/.claude`) ? { ...place, project: undefined } : place;
}

export function viewPath(place: Place, file: 'index.bin' | 'stamp.json'): string {
  return cachePath(place, 'views', place.project ? digest(place.project) : 'user', file);
}

/** The saved view of exactly this place, however old. Undefined when it is missing or damaged. */
export function readView(place: Place): View | undefined {
  try {
    return new View(mapFile(viewPath(place, 'index.bin')));
  } catch {
    return undefined;
  }
}

/** The project's view, or failing that the user's. */
function savedPlace(place: Place): Place {
  return place.project && existsSync(viewPath(place, 'index.bin'))
    ? viewPlace(place)
    : { ...place, project: undefined };
}

/** For hooks, which never build. */
export function savedView(place: Place): View | undefined {
  return readView(savedPlace(place));
}

/** Asks the saved view one question, in as little memory as that takes. Undefined when there is no view. */
export function askSavedView<T>(place: Place, ask: (view: View) => T): T | undefined {
  const path = viewPath(savedPlace(place), 'index.bin');
  const before = Bun.file(path).lastModified;
  try {
    const answer = ask(new View(mapInParts(path)));
    if (Bun.file(path).lastModified === before) return answer;
  } catch {
    // It is missing or damaged, or a rebuild replaced it between two parts.
  }
  const view = savedView(place);
  return view && ask(view);
}
