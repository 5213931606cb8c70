// Apart from clients.ts, which loads every parser: the prompt hook and the look-up commands need only this.
export { claudeListing as hostListing } from './claude/form.ts';
export { claudeHost as host } from './claude/host.ts';

/** The folders in which any client keeps a project's skills. A project with one of them needs an index of its own. */
export const PROJECT_MARKS = ['.claude', '.agents', '.codex', '.opencode', '.pi', '.gemini', '.github/skills'];
