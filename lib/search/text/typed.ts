const SLASH_COMMAND = /^\/[^\s/]+(\s|$)/;
/** The client's own messages open with a tag of two words or more, or with a bracketed notice. */
const MACHINE_MESSAGE = /^(<[a-z]+[-_][\w-]+[\s>]|\[(SYSTEM|Request interrupted)\b)/;
/** What an editor puts in front of the words that the user typed. */
const EDITOR_NOTE = /^(\s*<(ide_\w+)>[\s\S]*?<\/\2>)+/;

/** What the user typed, or undefined when no user did. */
export function typedText(prompt: string): string | undefined {
  const text = prompt.replace(EDITOR_NOTE, '').trimStart();
  const opening = text.slice(0, 200);
  return SLASH_COMMAND.test(opening) || MACHINE_MESSAGE.test(opening) ? undefined : text;
}
