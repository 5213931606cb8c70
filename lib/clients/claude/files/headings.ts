import { LIMITS } from '../../../platform/limits.ts';
import { type AgentText, isPaperwork } from '../../shared/reader.ts';

const PROMPT = /^(system prompt|system message|prompt|agent prompt)$/;
const DESCRIPTION = /^(description|purpose|when to use)$/;
const EXAMPLES = /^(examples?|example (tasks|prompts|requests|usage))$/;

/** The text under each heading, by the heading's words in lower case. */
function sectionsOf(text: string): [title: string, text: string][] {
  return `\n${text}`
    .split(/\n#{1,4} /)
    .slice(1)
    .map((section) => {
      const [title = ''] = section.split('\n', 1);
      const words = title.toLowerCase().match(/[a-z]+/g) ?? [];
      return [words.join(' '), section.slice(title.length).trim()];
    });
}

/** Some collections have no front matter, and put a description, example tasks and the prompt under headings. */
export function readHeadings(file: AgentText, body: string): { description: string; examples?: string } | undefined {
  const sections = sectionsOf(body.slice(0, LIMITS.headerChars));
  const under = (heading: RegExp): string | undefined => sections.find(([title]) => heading.test(title))?.[1];
  const description = under(DESCRIPTION);
  if (!description || under(PROMPT) === undefined || (isPaperwork(file) && !file.known)) return undefined;
  return { description, examples: under(EXAMPLES) };
}
