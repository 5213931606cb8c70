import { callableUnder, type Limits, NO_LIMITS } from './limits.ts';
import type { Activity, Hiding, Item, Note } from './protocol.ts';

/** What the client says that it has. */
export interface Loaded {
  /** Each with the client's word for where it came from. */
  agents: Map<string, string>;
  skills: Map<string, string>;
}

/** How the Agent tool compares a name that matches none exactly. */
export const looseName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** What the mod knows of this conversation: our note, set against what the client has loaded. It holds no I/O. */
export class Conversation {
  id = '';
  hiding: Hiding = 'policy';
  /** Absent while we are switched off, or Bun or the index is missing. Then nothing is hidden. */
  note?: Note;
  loaded: Loaded = { agents: new Map(), skills: new Map() };
  /** `loaded` is the client's own word. Until then it is what the index expects. */
  isChecked = false;
  limits: Limits = NO_LIMITS;
  canCall: (item: Item) => boolean = () => true;
  hasSearchTool = false;
  hidesSkills = false;
  /** Our agents and skills that the client runs, by its name for each. */
  readonly listed = { agent: new Map<string, Item>(), skill: new Map<string, Item>() };
  /** The stored agents that the mod has registered, by uid: each one's prefixed type and its own name. */
  readonly registered = new Map<string, { type: string; name: string; moved?: string }>();
  /** The agent types that the client has offered. Only watched where the main agent may be limited to some. */
  offered?: Set<string>;
  /** Under a policy: how many calls in flight may mean each loose name. `*` stands for every name. */
  readonly admitted = new Map<string, number>();
  /** Under a policy: by the id of each such call, how to take its admission back. */
  readonly releases = new Map<string | undefined, () => void>();
  /** Under a policy: the agents that Claude has been shown. Withholding one now would announce it as gone. */
  readonly shown = new Set<string>();
  /** The prompts so far: how many came before each, when it was sent, and whether it carried the names. */
  prompts: { position: number; at: number; hadNames: boolean }[] = [];
  listingChars?: Activity['listingChars'];
  /** The uids of what has run, in order. */
  runs: string[] = [];
  /** The names are still to be added to a prompt, as the listing could not carry them. */
  owesNames = false;
  /** The main conversation has had its first listing of skills. A later one holds only new ones. */
  hasListedSkills = false;
  /** The latest update from Bun, which may still be on its way. */
  updating: Promise<void> = Promise.resolve();
  private readonly byName = new Map<string, Item>();
  /** The uids of the agents whose files were there when the client started. */
  private atStart?: Set<string>;

  get items(): Item[] {
    return this.note?.items ?? [];
  }

  update(note: Note | undefined, loaded: Loaded, limits: Limits): void {
    [this.note, this.loaded] = [note, loaded];
    this.atStart ??= note && new Set(note.items.filter(({ isLate }) => !isLate).map(({ uid }) => uid));
    for (const table of [this.listed.agent, this.listed.skill, this.byName]) table.clear();
    const missing = this.items.filter((item) => this.isMissing(item)).map(({ uid }) => uid);
    this.limits = { ...limits, missing };
    this.canCall = callableUnder(this.limits);
    for (const item of this.items) {
      if (item.listed && !this.isOthers(item)) this.listed[item.kind].set(item.listed.name, item);
      if (item.kind === 'agent' && !item.weight) this.byName.set(item.id, item);
    }
  }

  /** The agent of ours that a call means, if the client would not give that name to another. */
  find(name: string): Item | undefined {
    const exact = this.byName.get(name);
    if (exact || this.loaded.agents.has(name)) return exact && !this.isOthers(exact) ? exact : undefined;
    const wanted = looseName(name);
    const [only, rival] = [...this.byName.values()].filter(({ id }) => looseName(id) === wanted);
    return only && !rival && !this.isOthers(only) ? only : undefined;
  }

  /** Whether the client has given its name to one from elsewhere, such as `--agents` or the organisation. */
  private isOthers({ kind, id, scope, listed, moved }: Item): boolean {
    const source = this.loaded[`${kind}s`].get(listed?.name ?? id);
    if (source === undefined) return false;
    if (listed) return source !== listed.source;
    // Before its move, a project's agent beat the user's, and those of parent folders and `--add-dir`.
    return !(moved && scope === 'project' && ['userSettings', 'projectSettings'].includes(source));
  }

  /** An agent whose file came after the start may be unknown to the client for a turn. Meanwhile the store runs it. */
  private isMissing(item: Item): boolean {
    if (this.isOthers(item)) return true;
    if (!item.listed || this.loaded[`${item.kind}s`].has(item.listed.name)) return false;
    return item.kind === 'skill' || this.atStart?.has(item.uid) === true;
  }
}
