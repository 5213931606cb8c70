import { plainLine, stripControls } from '../platform/text.ts';
import { cutKeepingWarnings } from './sentences.ts';

const SUMMARY_CHARS = 200;
/** A very long description is read at its two ends, as warnings tend to come last. */
const READ_CHARS = 2000;
const EXAMPLES_START = /<examples?>|(?:^|[\n.!?] *)(?:[-*] *)?(?:Context|[Uu]ser): /;
const EXAMPLES_LABEL = /(?:^|(?<=[.!?\n。]))[ \t*]*(?:[\w-]+ ){0,4}(?:examples?|specifically)\b[^.\n]{0,60}:[\s*-]*$/i;
const USER_TURN = /\buser(?: says| asks)?:\s*([\s\S]*?)(?=\b(?:assistant|user):|<\/?(?:example|commentary)>|$)/gi;

/** Splits a description into what the agent is for and what users say in its example dialogues. */
export function splitDescription(description: string): { purpose: string; examples: string } {
  const text = description.replace(/\\{1,2}n|\\\n/g, '\n');
  const start = EXAMPLES_START.exec(text);
  if (!start || !/<example|\buser: /i.test(text)) return { purpose: text.trim(), examples: '' };

  const cut = start.index + (/^[.!?]/.test(start[0]) ? 1 : 0);
  const end = text.lastIndexOf('</example>');
  const dialogues = text.slice(cut, end > cut ? end : undefined);
  const before = text.slice(0, cut).trimEnd();
  const lead = before.slice(0, -200) + before.slice(-200).replace(EXAMPLES_LABEL, '');
  const after = end > cut ? text.slice(end).replace(/<\/examples?>/g, '') : '';
  const turns = [...dialogues.matchAll(USER_TURN)].map((turn) => turn[1] ?? '');
  const contexts = [...dialogues.matchAll(/\bContext: ([^\n]*?)(?=\buser:|\n|$)/gi)].map((line) => line[1] ?? '');
  const examples = turns.length > 0 ? [...turns, ...contexts].join('\n') : dialogues.replace(/<\/?\w+>/g, ' ');
  return { purpose: `${lead} ${after}`.trim(), examples: examples.trim() };
}

/** The first paragraph of prose, for an agent that has no description. */
export function firstParagraph(body: string): string {
  const paragraphs = body.slice(0, 4000).split(/\n\s*\n/);
  const prose = paragraphs.map((paragraph) => paragraph.replace(/^#.*$/gm, '').trim()).find(Boolean);
  return prose ?? paragraphs[0]?.replace(/^#+/, '').trim() ?? '';
}

/** One line with no markup, so that it can neither close a tag in the context nor pose as another line of it. */
export function summarize(purpose: string): string {
  const bare = stripControls(
    purpose.length > 2 * READ_CHARS ? `${purpose.slice(0, READ_CHARS)}\n\n${purpose.slice(-READ_CHARS)}` : purpose,
  )
    .replace(/!?\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/<\/?[A-Za-z!][^<>]*>/g, ' ')
    .replace(/\*\*|`/g, '')
    .replace(/</g, '‹')
    .replace(/>/g, '›')
    .replace(/^\s*Use this agent (?=when|to|for|if)/, 'Use ');
  const line = plainLine(bare);
  return line.length <= SUMMARY_CHARS ? line : cutKeepingWarnings(bare, SUMMARY_CHARS);
}
