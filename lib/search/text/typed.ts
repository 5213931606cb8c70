const SLASH_COMMAND = /^\/[^\s/]+(\s|$)/;
/** The client's own messages open with a tag of two words or more, or with a bracketed notice. */
const MACHINE_MESSAGE = /^(<[a-z]+[-_][\w-]+[\s>]|\[(SYSTEM|Request interrupted)\b)/;
/** What an editor puts in front of the words that the user typed. */
const EDITOR_NOTE = /^(\s*<(ide_\w+)>[\s\S]*?<\/\2>)+/;
/** The client's two forms of mention, by which the user picks an agent. */
const AGENT_MENTION = /(?:^|\s)@(?:agent-[\w:-]+(?![\w:-]*(?:\/|\.[a-z]))|"[^"\n]{1,200} \(agent\)")/;

// Each pattern is compiled when first used, which a prompt without its first character is spared.

/** A prompt without what an editor added. */
export function typedText(prompt: string): string {
  const text = prompt.trimStart();
  return text[0] === '<' ? text.replace(EDITOR_NOTE, '').trimStart() : text;
}

/** Why nothing is suggested for a typed text, whatever is installed. */
export function reasonToSkip(text: string): string | undefined {
  const opening = text.slice(0, 200);
  if ('/<['.includes(text.charAt(0)) && (SLASH_COMMAND.test(opening) || MACHINE_MESSAGE.test(opening)))
    return 'this is a slash command or a machine message';
  return text.includes('@') && AGENT_MENTION.test(text) ? 'the prompt already picks an agent with @' : undefined;
}
