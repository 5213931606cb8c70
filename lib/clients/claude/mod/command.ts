// The command that shows the status and steers from inside the client.
import type { Engine, On } from './api.ts';
import { ask } from './bridge.ts';
import { conversation } from './conversation.ts';

const VERBS = ['why', 'pin', 'unpin', 'disable', 'enable'];
const COMMAND = {
  name: 'agent-registry-status',
  description: 'Show what Agent Registry saves, explain the last prompt, or pin and disable',
  argumentHint: `[${VERBS.join('|')}] [name]`,
};
let names: Promise<{ names: string[] } | undefined> | undefined;

export async function registerCommand($: Engine): Promise<void> {
  // The short name is refused if the user has a command of that name.
  await $.command.register({ ...COMMAND, aliases: ['registry'] }).catch(() => $.command.register(COMMAND));
}

export function hookCommand(on: On): void {
  on('command.run', { command: 'agent-registry-status' }, async ($, { args, presentation: { columns } }) => {
    const transcript = (await $.session.info()).transcriptPath;
    const answer = await ask($, 'steer', { args, columns, transcript, ...conversation.last });
    if (answer?.context) conversation.owed.push(answer.context);
    names = undefined;
    return { text: answer?.text ?? 'It is switched off, or cannot start Bun.', isTextDisplayOnly: true };
  });

  on('prompt.autocomplete', { text: /^\/(agent-registry-status|registry) / }, async ($, e, next) => {
    const hasVerb = / \S+ /.test(e.text.slice(0, e.start));
    if (hasVerb) names ??= ask($, 'names', {});
    const words = !e.start ? [] : hasVerb ? ((await names)?.names ?? []) : VERBS;
    const fitting = words.filter((word) => word.includes(e.token) && word !== e.token).slice(0, 20);
    return { suggestions: [...(await next(e)).suggestions, ...fitting.map((text) => ({ text }))] };
  });
}
