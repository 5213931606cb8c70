// Edits Codex's hooks.json as text, so that everything else in it stays byte for byte.
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { z } from 'zod';
import { RegistryError } from '../../../platform/errors.ts';
import { parseJson } from '../../../platform/json.ts';

/** Codex shows this while the hook runs, and it tells our hook from the others. */
const LABEL = 'Agent Registry';
const EVENT = 'UserPromptSubmit';
const TIMEOUT_SECONDS = 5;

const Group = z.looseObject({
  hooks: z.array(z.looseObject({ command: z.unknown(), statusMessage: z.unknown() }).partial()).default([]),
});
const HooksFile = z.looseObject({ hooks: z.looseObject({ [EVENT]: z.array(Group).optional() }).optional() });

const groupOf = (command: string): object => ({
  hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS, statusMessage: LABEL }],
});

/** The text of a file that has our hook alone. */
export const ownFile = (command: string): string =>
  `${JSON.stringify({ hooks: { [EVENT]: [groupOf(command)] } }, null, 2)}\n`;

function groupsIn(text: string): z.infer<typeof Group>[] {
  const { data } = HooksFile.safeParse(text.trim() ? parseJson(text.trim()) : {});
  if (!data) throw new RegistryError(`it does not have the form {"hooks": {"${EVENT}": [{"hooks": […]}]}}`);
  return data.hooks?.[EVENT] ?? [];
}

export interface OurHook {
  command: string;
  /** Codex keeps its trust in a hook under these two positions. */
  group: number;
  at: number;
  isAlone: boolean;
  isLast: boolean;
}

/** Throws if the text is not a file of hooks. */
export function findHook(text: string): OurHook | undefined {
  const groups = groupsIn(text);
  for (const [group, { hooks }] of groups.entries()) {
    const at = hooks.findIndex(({ statusMessage }) => statusMessage === LABEL);
    const isLast = group === groups.length - 1 && at === hooks.length - 1;
    if (at >= 0) return { command: String(hooks[at]?.command), group, at, isAlone: hooks.length === 1, isLast };
  }
  return undefined;
}

/** With no formatting options the library writes the value on one line, and touches nothing else. */
function edit(text: string, path: JSONPath, value: unknown): string {
  const start = text.length - text.trimStart().length;
  return (
    text.slice(0, start) +
    applyEdits(text.slice(start), modify(text.slice(start), ['hooks', EVENT, ...path], value, {}))
  );
}

/** Ours goes last, so that the others keep their positions, and with them their trust. */
export function withHook(text: string, command: string): string {
  const ours = findHook(text);
  if (ours) return edit(text, [ours.group, 'hooks', ours.at, 'command'], command);
  return text.trim() ? edit(text, [-1], groupOf(command)) : text + ownFile(command);
}

/** Takes out exactly what `withHook` put in. If the file has been laid out anew since, it takes out the entry. */
export function withoutHook(text: string, { command, group, at, isAlone, isLast }: OurHook): string {
  const entry = JSON.stringify(groupOf(command));
  const inEvent = `"${EVENT}": [${entry}]`;
  const forms = [ownFile(command), `"hooks": {"${EVENT}":[${entry}]}`, inEvent, entry];
  const shorter = forms.flatMap((form) => [`,${form}`, form]).map((form) => text.replace(form, ''));
  const undone = isLast && shorter.find((before) => before !== text && restores(before, command, text));
  if (typeof undone === 'string') return undone;
  return edit(text, isAlone ? [group] : [group, 'hooks', at], undefined);
}

function restores(before: string, command: string, text: string): boolean {
  try {
    return withHook(before, command) === text;
  } catch {
    return false;
  }
}
