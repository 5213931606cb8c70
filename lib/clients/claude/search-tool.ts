/** The mod imports this, so it has a file of its own. */
export const SEARCH_TOOL = {
  name: 'agent_registry_search',
  description: "Finds the user's unlisted agents and skills by kind of work and technology.",
  inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
};
