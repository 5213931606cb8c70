// Keeps the mod's picture of the conversation up to date, from our note and from what the client has loaded.
import type { Engine } from './api.ts';
import { ask, configOf } from './bridge.ts';
import type { Conversation, Loaded } from './conversation.ts';
import { type Limits, NO_LIMITS, withSettings } from './limits.ts';
import { NOTE_VERSION, type Note, notePath } from './protocol.ts';

/** The note that the start hook has just left. It is removed, so that no later start can mistake it for its own. */
export async function takeNote($: Engine, conversation: string): Promise<Note | undefined> {
  try {
    const path = notePath(await configOf($), conversation);
    const note: Note = JSON.parse(await $.fs.read(path));
    await $.fs.remove(path);
    return note.version === NOTE_VERSION ? note : undefined;
  } catch {
    return undefined;
  }
}

/** A new note from Bun, which first picks up any changed files. */
export async function askNote($: Engine, { hiding }: Conversation): Promise<Note | undefined> {
  return ask($, 'note', { hiding, agent_type: (await $.session.info()).agentType });
}

/** The client sees settings that no file holds, such as those that an organisation delivers. */
export async function withClientSettings($: Engine, limits: Limits): Promise<Limits> {
  const [all, policy] = await Promise.all([$.settings.read(), $.settings.read({ source: 'policy' })]);
  return withSettings(withSettings(limits, all), policy, true);
}

/** Tells the prompt hook, `stats` and `doctor` what the mod knows. */
export async function saveStart($: Engine, { note, hiding, limits }: Conversation): Promise<void> {
  if (!note) return;
  await $.fs.write(note.startPath, JSON.stringify({ ...note.start, mod: true, hiding, limits })).catch(() => undefined);
}

async function readLoaded($: Engine): Promise<Loaded | undefined> {
  const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
  if (!breakdown?.agents) return undefined;
  return {
    agents: new Map(breakdown.agents.map(({ agentType, source }) => [agentType, source])),
    skills: new Map(breakdown.skills?.skillFrontmatter.map(({ name, source }) => [name, source])),
  };
}

/** Sets a note against what the client has loaded. If the client will not say, no more is hidden than was. */
async function checkWithClient($: Engine, conversation: Conversation, note: Note | undefined): Promise<void> {
  const [loaded, limits, tools] = await Promise.all([
    note && readLoaded($).catch(() => undefined),
    withClientSettings($, note?.start.limits ?? NO_LIMITS),
    $.tool.list(),
  ]);
  const absentTools = ['Agent', 'Skill'].filter((tool) => !tools.some(({ name }) => name === tool));
  const only = limits.only ?? conversation.limits.only;
  conversation.update(loaded ? note : note && conversation.note, loaded ?? conversation.loaded, {
    ...limits,
    only,
    deny: [...limits.deny, ...absentTools],
  });
  conversation.isChecked = true;
  await saveStart($, conversation);
}

/** What the index expects the client to have loaded. */
function expectedBy({ items }: Note): Loaded {
  const loaded: Loaded = { agents: new Map(), skills: new Map() };
  for (const { kind, listed } of items) if (listed) loaded[`${kind}s`].set(listed.name, listed.source);
  return loaded;
}

/** Asking the client what it has loaded takes it some 30 ms, which a plain start is spared until the answer matters. */
export async function applyNote($: Engine, conversation: Conversation, note: Note | undefined): Promise<void> {
  // First, since asking what is loaded makes the client settle the Skill tool's description.
  conversation.hidesSkills = note?.items.some(({ kind, show }) => kind === 'skill' && show !== 'entry') ?? false;
  // Without a note we cannot know that enforcement is off, so the command hook goes on checking.
  await $.env.set('AGENT_REGISTRY_ENFORCE', note?.enforce === false ? undefined : '1');
  if (!note?.isPlain || conversation.note) return checkWithClient($, conversation, note);
  conversation.update(note, expectedBy(note), note.start.limits ?? NO_LIMITS);
}

/** Call before anything runs from the store, or is searched for. */
export async function ensureChecked($: Engine, conversation: Conversation): Promise<void> {
  if (!conversation.isChecked) await checkWithClient($, conversation, conversation.note);
}

/** Picks up changed files. The last note stays if Bun gives no new one. */
export function refresh($: Engine, conversation: Conversation): Promise<void> {
  conversation.updating = conversation.updating
    .then(async () => {
      const note = conversation.note && (await askNote($, conversation));
      if (note) await applyNote($, conversation, note);
    })
    .catch(() => undefined);
  return conversation.updating;
}
