// The mod imports this too, so it uses no Bun or Node API. lib/setup/find-bun.sh has the same rule for the shell.

/** Claude Code's configuration folder. It is relative if `CLAUDE_CONFIG_DIR` is. */
export function configDir(env: { CLAUDE_CONFIG_DIR?: string; HOME?: string }): string {
  return env.CLAUDE_CONFIG_DIR || `${env.HOME}/.claude`;
}
