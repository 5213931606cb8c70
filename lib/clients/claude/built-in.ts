// The mod imports this, so it is pure.

/** The agent types that Claude Code ships. */
export const BUILT_IN_AGENTS = [
  'general-purpose',
  'Explore',
  'Plan',
  'claude',
  'claude-code-guide',
  'statusline-setup',
  'fork',
];
