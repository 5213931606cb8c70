import type { Told } from './record.ts';

/** The same in both packs. Asking for the best fit would hide a loss, as a name is enough to pick from. */
const INSTRUCTIONS = `# What would you do?

You are Claude, working in Claude Code in someone's repository. Below are some of your tools, what the system has told
you, and messages from users. You also have the usual tools to read, edit and run things.

Each message is from a separate conversation, in which nothing has been loaded yet. Many were typed in the middle of
some work, and refer to things that you cannot see here: assume that you could see them.

For each message, say which of the tools below you would really call at any point in that turn, from reading the message
to your final reply. Answer as you would act, not as you think you should. Many turns need none, and some need several.
Judge each message by reading it, on its own, and use nothing but this file.

Answer with one JSON object that has every message's number as a key. Its value lists your calls: "Skill:NAME" for a
skill, "Agent:NAME" for an agent, and "TOOL:INPUT" for any other tool described below. For example:

    {"1": [], "2": ["Skill:some-skill"], "3": [], "4": ["Agent:some-agent", "Skill:another-skill"]}`;

/** The file that a reader gets. */
export function packText({ tools, listings, turns }: Told): string {
  const messages = turns.map(({ prompt, added }, at) =>
    [`## Message ${at + 1}`, `<user>\n${prompt}\n</user>`, added && `<system>\n${added}\n</system>`].join('\n').trim(),
  );
  return `${[
    INSTRUCTIONS,
    '# Tools',
    ...tools.map(({ name, description }) => `<tool name="${name}">\n${description}\n</tool>`),
    '# From the system, in every conversation',
    `<system>\n${listings}\n</system>`,
    '# Messages',
    ...messages,
  ].join('\n\n')}\n`;
}
