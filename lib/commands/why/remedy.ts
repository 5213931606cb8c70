import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import type { Cause } from '../../conversation/explanation.ts';
import { shellQuote } from '../../platform/shell.ts';
import { usageTraits } from '../../search/query/query.ts';
import type { Ranking } from '../../search/query/rank.ts';
import { splitRuledOut } from '../../search/text/negation.ts';
import { proseOf } from '../../search/text/prose.ts';
import { words } from '../../search/text/words.ts';

export interface Remedy {
  advice: string;
  /** A phrase of the prompt that would bring it up, as one of its `triggers`. */
  trigger?: string;
  /** A command that does what the advice says. */
  command?: string;
}

const TRIGGER_WORDS = 3;

/** The few neighbouring words of the prompt that say most, and so will seldom fire by chance. */
function pickTrigger({ prompt, query }: Ranking): string | undefined {
  const worths = new Map(
    query.terms.flatMap(({ source, word, usage }) =>
      source === 'word' ? [[word, usageTraits(usage).rarity] as const] : [],
    ),
  );
  const worthOf = (phrase: string): number => words(phrase).reduce((sum, word) => sum + (worths.get(word) ?? 0), 0);
  const phrases = splitRuledOut(proseOf(prompt))
    .asked.split(/[,;:!?\n，。；！？]|\.(?:\s|$)| {2}/)
    .flatMap((clause) => {
      const all = clause.trim().split(' ');
      return all
        .slice(0, Math.max(1, all.length - TRIGGER_WORDS + 1))
        .map((_, at) => all.slice(at, at + TRIGGER_WORDS).join(' '));
    });
  return phrases.filter((phrase) => words(phrase).length > 0).sort((a, b) => worthOf(b) - worthOf(a))[0];
}

/** `config set` parts its key at full stops, so an id that has one must be edited in its file. */
function override({ id }: IndexedAgent, field: string, value: string): Pick<Remedy, 'command'> {
  return id.includes('.')
    ? {}
    : { command: `agent-registry config set ${shellQuote(`overrides.${id}.${field}`)} ${shellQuote(value)}` };
}

function addTrigger(agent: IndexedAgent, ranking: Ranking): Remedy {
  const trigger = pickTrigger(ranking);
  if (!trigger) return { advice: 'Say in words what you want done: pasted code, logs and paths are not read.' };
  const triggers = JSON.stringify([...(agent.triggers ?? []), trigger]);
  return {
    advice: `Use the words of such prompts in its description, or put this in its front matter: triggers: ${triggers}`,
    trigger,
    ...override(agent, 'triggers', triggers),
  };
}

/** What would make the hook suggest it. */
export function remedyFor(cause: Cause, agent: IndexedAgent, ranking: Ranking): Remedy | undefined {
  const id = shellQuote(agent.id);
  switch (cause) {
    case 'suggested':
    case 'loaded':
      return undefined;
    case 'skipped':
      return { advice: 'Describe the task in plain words, with no slash command or @agent mention.' };
    case 'disabled':
      return { advice: 'Enable it.', command: `agent-registry enable ${id} --kind ${agent.kind}` };
    case 'skills_off':
      return { advice: 'Turn it on.', command: 'agent-registry config set skills true' };
    case 'shadowed':
      return { advice: 'Rename one of the two skills.' };
    case 'conditional':
      return { advice: 'Take "paths" out of its front matter, to have it offered everywhere.' };
    case 'manual_only':
      return {
        advice:
          'Call it yourself, or take out what makes it manual, such as "disable-model-invocation" in its front matter.',
      };
    case 'denied':
      return {
        advice: `Take its rule out of permissions.deny, or its entry out of skillOverrides, in the settings of ${host.title}.`,
      };
    case 'deprecated':
      return { advice: 'Make it active again.', ...override(agent, 'status', 'active') };
    case 'expired':
      return { advice: 'Register it again.' };
    case 'stale':
      return { advice: 'Verify it again.', command: `agent-registry probe ${id}` };
    case 'blocked':
      return { advice: 'If it can do this after all, narrow that phrase in its "limitations" or "routing.avoid".' };
    case 'ruled_out':
      return { advice: 'Leave out the part of the prompt that says not to use it.' };
    case 'other_stack':
      return { advice: 'Name that language or framework in the prompt.' };
    case 'ignored':
      return { advice: 'Ask for it by name: each run counts in its favour.' };
    case 'not_for':
      return {
        advice: 'If it is for this after all, take those words out of the "not for" sentence of its description.',
      };
    case 'twin':
      return { advice: 'Give it a name and a description of its own, or disable the other.' };
    default:
      return addTrigger(agent, ranking);
  }
}
