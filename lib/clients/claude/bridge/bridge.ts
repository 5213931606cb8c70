// Bun's side of the mod's questions. A process answers one, or a conversation's start and then its first listings.

import { join } from 'node:path';
import { currentFigures } from '../../../conversation/figures.ts';
import { noteLatest } from '../../../conversation/measured.ts';
import { savedOffer } from '../../../conversation/offer.ts';
import { recalled } from '../../../conversation/recall.ts';
import { searchText } from '../../../conversation/search-tool.ts';
import { readNote, writeNote } from '../../../conversation/state.ts';
import { catchUp, forgetSuggestions } from '../../../conversation/upkeep.ts';
import { type Context, isSwitchedOn, locate } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { spawnDetached } from '../../../platform/spawn.ts';
import { indexWithoutWaiting } from '../../../store/index/current.ts';
import { type RegistryIndex, savedIndex } from '../../../store/index/registry-index.ts';
import { WORDING } from '../form.ts';
import { enforcementOf } from '../hooks/agent-call-hook.ts';
import { prepareStart } from '../hooks/start-hook.ts';
import type { Answered, Asked, Note, Questions } from '../mod/protocol.ts';
import { answerListings } from './listings.ts';
import { answerOffers, planSkills } from './policy.ts';

type Question = { [Name in keyof Questions]: { question: Name; project_dir: string } & Asked<Name> }[keyof Questions];

/** Within this time of the start's check, the files are taken to be as they were. */
const FRESH_MS = 1000;

let started: { index: RegistryIndex; at: number } | undefined;

async function answerStart(asked: Asked<'start'>, context: Context): Promise<Answered<'start'> | object> {
  const { session_id: conversation, continues, source, skills, canSearch = false } = asked;
  const { index, messages: lines, path } = await prepareStart(context);
  if (!index) return { fault: '', lines };
  started = { index, at: Date.now() };
  if (source === 'compact') forgetSuggestions(context, conversation);
  noteLatest(context, { hiding: skills ? 'policy' : 'listing' });
  const { enforce } = index.header.settings;
  // Nothing says where a fork came from. If descriptions are hidden here, they probably were there too.
  if (source === 'fork')
    await writeNote(context, conversation, { hasTool: currentFigures(index, context).savings.catalog.bytes > 0 });
  // A conversation from before the install has no note. It has been shown everything, and has no search tool.
  const note: Note = continues ? (readNote(context, conversation) ?? { withheld: [] }) : { hasTool: true };
  if (!skills) return { note, enforce, path, lines };
  // Here the working set is chosen at once, so the latest use cannot wait.
  await catchUp(context);
  const inputs = [skills, canSearch && note.hasTool === true] as const;
  const work = () => planSkills(index, context, ...inputs);
  const { hasTool, ...planned } = await recalled(index, context, { topic: 'skills', inputs }, work);
  if (!continues) await writeNote(context, conversation, Object.assign(note, { hasTool }));
  return { note, enforce, path, lines, ...planned };
}

async function answer(asked: Question, context: Context): Promise<object> {
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE)) return { fault: '' };
  if (asked.question === 'wake') return {};
  if (asked.question === 'start') return answerStart(asked, context);
  const isQuick = asked.question === 'search' || asked.question === 'call';
  const known = started && Date.now() - started.at < FRESH_MS ? started.index : isQuick && savedIndex(context);
  const index = known || (await indexWithoutWaiting(context)).index;
  if (!index) return { fault: 'The index is missing, so descriptions are not hidden until it has been built again.' };
  switch (asked.question) {
    case 'listings':
      return answerListings(index, asked, context);
    case 'offers':
      return answerOffers(index, asked, context);
    case 'search': {
      const offer = savedOffer(index, context, asked.session_id) ?? { index, has: () => true };
      return { text: searchText(offer, asked.query, WORDING, context.now()) };
    }
    case 'call': {
      if (!asked.isRefused) return { deny: enforcementOf(index, asked.name) };
      const { clientType, unservedSpec } = await import('./call.ts');
      return { spec: unservedSpec(index, asked.name, context.now()), type: clientType(index, asked.name) };
    }
    case 'names':
      return { names: [...new Set(index.agents('all').map(({ id }) => id))] };
    case 'steer':
      return (await import('./steer.ts')).answerSteer(index, asked, context);
  }
}

/** Answers each line of stdin with one of stdout. After a fault the mod leaves the client's text whole. */
export async function serveMod(isCompiled: boolean): Promise<never> {
  for await (const line of console) {
    if (!line) continue;
    const asked: Question = JSON.parse(line);
    const context = locate(process.env, asked.project_dir);
    const answered = await answer(asked, context).catch((error) => ({ fault: describeError(error) }));
    await Bun.write(Bun.stdout, `${JSON.stringify(answered)}\n`);
    // The client goes on starting meanwhile.
    if (asked.question !== 'start' || !started) continue;
    if (!asked.skills) await catchUp(context);
    if (!isCompiled) spawnDetached(context, [join(context.packageRoot, 'lib/store/compile-main.ts')]);
  }
  process.exit(0);
}
