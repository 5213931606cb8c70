// The text of the command inside the client: the status, why the last prompt got what it got, and changes by name.
import { Directory } from '../../../catalog/directory.ts';
import { wholeText } from '../../../catalog/entry.ts';
import { HookDecision } from '../../../conversation/explanation.ts';
import {
  currentFigures,
  HIDING_NOTES,
  REASONS,
  savingsLine,
  unregisteredNote,
  warningNote,
} from '../../../conversation/figures.ts';
import { type Offer, savedOffer } from '../../../conversation/offer.ts';
import { heardIn, namesOf, suggestOptions } from '../../../conversation/suggestion.ts';
import type { Context } from '../../../platform/context.ts';
import { describeError } from '../../../platform/errors.ts';
import { bunArguments } from '../../../platform/find-bun.js';
import { count, plainLine } from '../../../platform/text.ts';
import { explain } from '../../../search/query/explain.ts';
import { type RegistryIndex, savedIndex } from '../../../store/index/registry-index.ts';
import { clientName } from '../../../store/use/record.ts';
import { claudeListing } from '../form.ts';
import { readTranscript } from '../hooks/transcript.ts';
import type { Answered, Asked } from '../mod/protocol.ts';

const CHANGES = ['pin', 'unpin', 'disable', 'enable'];
const USAGE = `Add "why [NAME]" to explain the last prompt, or ${CHANGES.join(', ')} with a name.`;
const MOST_RANKED = 5;
const MOST_WORDS = 4;
const MOST_TOLD = 20;

function status(
  { index }: Offer,
  { session_id: conversation, transcript }: Asked<'steer'>,
  context: Context,
): string[] {
  const figures = currentFigures(index, context);
  const { savings, items, hiding = 'listing', isMeasured } = figures;
  const [before, saved] = [savings.listing.token_estimate, savings.net_saving.token_estimate];
  const heard = heardIn(context, { conversation });
  const { hasRun } = readTranscript(transcript, '');
  const ran = items.filter(({ record }) => record && hasRun?.(record));
  const described = Map.groupBy(items, ({ show, reason }) => (show === 'described' ? reason : undefined));
  return [
    savingsLine(figures) ?? 'Nothing is unlisted.',
    `Your agents and skills take ${count(before - saved, 'token')} in place of ${before.toLocaleString('en')} (${isMeasured ? 'measured' : 'estimated'}).`,
    `${HIDING_NOTES[hiding]}.`,
    ...[unregisteredNote(index), warningNote(figures)].filter((note) => note !== undefined),
    ...[...described].flatMap(([reason, group]) =>
      reason ? `Described (${REASONS[reason]}): ${group.length > MOST_TOLD ? group.length : namesOf(group)}` : [],
    ),
    `Suggested here: ${namesOf(heard.filter(({ typed }) => !typed)) || 'nothing yet'}`,
    `Ran here: ${namesOf([...ran, ...heard.filter(({ typed }) => typed)]) || 'nothing yet'}`,
    USAGE,
  ];
}

function why(offer: Offer, name: string, asked: Asked<'steer'>, context: Context): string[] {
  const { prompt, position, session_id: conversation, transcript } = asked;
  if (prompt === undefined) return ['There is no prompt to explain yet.'];
  const { index } = offer;
  // What ran after the prompt had no part in it.
  const { previous, files } = readTranscript(transcript, prompt);
  const decision = new HookDecision(
    index,
    prompt,
    context.now(),
    suggestOptions(offer, context, { prompt, previous, files }),
  );
  const told = heardIn(context, { conversation }).filter((heard) => heard.position === position && !heard.typed);
  const silence =
    decision.chosen.length > 0
      ? 'Nothing was suggested: this conversation had the best match already.'
      : decision.summary;
  const ranked = decision.ranked.slice(0, MOST_RANKED).map(({ agent, doc, score }) => {
    const words = explain(decision.ranking, doc)
      .slice(0, MOST_WORDS)
      .map(({ word }) => word);
    return `  ${score.toFixed(2)}  ${namesOf([{ kind: agent.kind, name: agent.id }])}: ${words.join(', ')}`;
  });
  const lines = [told.length > 0 ? `The last prompt brought up ${namesOf(told)}.` : silence, ...ranked];
  if (!name) return lines;
  const known = decision.ranked.find(({ agent }) => agent.id === name);
  const record = known?.agent ?? new Directory(index.agents('all'), 'all').one(name);
  const item = currentFigures(index, context).items.find((one) => one.record?.internal.uid === record.internal.uid);
  const reason = offer.has(record)
    ? decision.about(record, known?.doc ?? index.docOf(record)).reason
    : 'not suggested, as Claude Code did not list it here';
  const shown = item && `In the listing it is ${item.show}${item.reason ? ` (${REASONS[item.reason]})` : ''}.`;
  return [...lines, `${plainLine(record.id)} is ${reason}.`, shown ?? []].flat();
}

/** What Claude must hear with the next prompt, since a listing that has been sent stays as it is. */
function newsOf(before: Offer, after: RegistryIndex): string {
  const was = new Map(before.index.agents('all').map((record) => [record.internal.uid, record]));
  const records = after.agents('all').filter(before.has);
  const old = ({ internal }: (typeof records)[0]) => was.get(internal.uid);
  const shown = records.filter((one) => !one.excluded && (old(one)?.excluded || (one.pinned && !old(one)?.pinned)));
  const disabled = records.filter((one) => one.excluded && !old(one)?.excluded);
  const entries = claudeListing.expected(shown.slice(0, MOST_TOLD), { unregistered: { bytes: 0, token_estimate: 0 } });
  const groups = [...Map.groupBy(entries, ({ kind }) => kind)];
  return [
    ...groups.flatMap(([kind, group]) => [`The user has made these ${kind}s available:`, ...group.map(wholeText)]),
    ...(disabled.length > 0 ? [`The user has disabled: ${disabled.map(clientName).join(', ')}`] : []),
  ].join('\n');
}

/** Runs the CLI, so that a change means the same here as in a terminal. */
function change(offer: Offer, words: string[], columns: number, context: Context): Answered<'steer'> {
  const { stdout, stderr } = Bun.spawnSync(
    [process.execPath, ...bunArguments(context.packageRoot, 'bin/cli.js'), ...words],
    {
      env: { ...context.env, AGENT_REGISTRY_CWD: context.cwd, NO_COLOR: '1', COLUMNS: String(columns) },
    },
  );
  const after = savedIndex(context);
  return { text: `${stdout}${stderr}`.trim(), context: (after && newsOf(offer, after)) || undefined };
}

export function answerSteer(index: RegistryIndex, asked: Asked<'steer'>, context: Context): Answered<'steer'> {
  const words = (asked.args.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  const [verb = 'status', ...rest] = words;
  const offer = savedOffer(index, context, asked.session_id) ?? { index, has: () => true };
  try {
    if (CHANGES.includes(verb)) return change(offer, words, asked.columns, context);
    if (verb === 'why') return { text: why(offer, rest.join(' '), asked, context).join('\n') };
    return { text: verb === 'status' ? status(offer, asked, context).join('\n') : USAGE };
  } catch (error) {
    return { text: describeError(error) };
  }
}
