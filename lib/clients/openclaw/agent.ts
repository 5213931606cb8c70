import { textField } from '../../catalog/assemble.ts';
import { firstParagraph } from '../../catalog/description.ts';
import { type FrontMatter, splitFrontMatter } from '../../catalog/front-matter.ts';
import { splitWorkspace } from '../../catalog/workspace.ts';
import { plainLine } from '../../platform/text.ts';
import { foreignAgent } from '../shared/foreign.ts';
import type { FormatReader } from '../shared/reader.ts';
import { CLAUDE_TOOLS } from '../shared/tool-grants.ts';
import { policyRules } from './policy.ts';

/** `- **Creature:** an owl`. The template puts the value on an indented line below. */
const IDENTITY_LINE = /^[-*_ \t]*([A-Za-z]+)[*_]*:(.*)(?:\n[ \t]+([^-\s].*))?/gm;
const DESCRIBING_FIELDS = ['description', 'role', 'theme', 'creature', 'vibe'];
/** How OpenClaw's unedited templates open. They are the same in every workspace, so they describe none. */
const STOCK_OPENING = /not a chatbot|this folder is home|fill this in during/i;

function readIdentity(text: string): Map<string, string> {
  const identity = new Map<string, string>();
  for (const [, field = '', ...values] of text.slice(0, 4000).matchAll(IDENTITY_LINE)) {
    const value = values.map((part = '') => plainLine(part.replace(/[*`]|\b_|_\b/g, ''))).find(Boolean);
    const isPlaceholder = !value || /^\(.*\)$|^not set yet$/i.test(value);
    if (!isPlaceholder) identity.set(field.toLowerCase(), value);
  }
  return identity;
}

/** A `---` at the top of a workspace file may be a horizontal line, and not front matter. */
function readPart(text: string): FrontMatter {
  const hasHeader = /^\s*---[^\n]*\n[\w-]+:/.test(text);
  return hasHeader ? splitFrontMatter(text) : { body: text.trim() };
}

export const readWorkspace: FormatReader = (file) => {
  const parts = new Map(splitWorkspace(file.text).map(({ name, text }) => [name, readPart(text)]));
  if (parts.size === 0) return undefined;
  const bodyOf = (name: string): string => parts.get(name)?.body ?? '';
  const fields = new Map([...parts.values()].flatMap((part) => [...(part.fields ?? [])]));
  const identity = readIdentity(bodyOf('IDENTITY.md'));
  const name = file.key.slice(file.key.lastIndexOf('/') + 1).replace(/\.md$/, '');

  const traits = DESCRIBING_FIELDS.flatMap((field) => identity.get(field) ?? []);
  const opening = ['SOUL.md', 'AGENTS.md', ...(identity.size === 0 ? ['IDENTITY.md'] : [])]
    .map((part) => firstParagraph(bodyOf(part)))
    .find((paragraph) => paragraph && !STOCK_OPENING.test(paragraph));
  const sentences = [...traits.map((trait) => (/[.!?。]$/.test(trait) ? trait : `${trait}.`)), opening ?? ''];
  const label = identity.get('name');
  return foreignAgent(
    { fields, body: [...parts.keys()].map(bodyOf).filter(Boolean).join('\n\n') },
    {
      name,
      label,
      description: textField(fields, 'description') ?? (sentences.join(' ').trim() || (label ?? name)),
      table: CLAUDE_TOOLS,
      listed: fields.get('tools'),
      ...policyRules(file.text),
    },
  );
};
