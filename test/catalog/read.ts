import { parseAgent } from '../../lib/clients/parse.ts';

export function parse(content, key = 'sample.md', options = {}) {
  return parseAgent(typeof content === 'string' ? Buffer.from(content) : content, key, options);
}

/** The agent in a file that must be readable. */
export function read(content, key = 'sample.md', options = {}) {
  const result = parse(content, key, options);
  if (!result.ok) throw new Error(`${key} was refused: ${result.cause}`);
  return result.agent;
}

export function markdown(header, body = 'You tend the hives.') {
  return `---\n${header}\n---\n${body}\n`;
}

/** An agent with a name, a description and the given further header lines. */
export function withHeader(lines, format = 'claude') {
  return read(markdown(`name: beekeeper\ndescription: Tends hives\n${lines}`), 'sample.md', { format });
}
