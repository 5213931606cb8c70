// Our homes lie in Claude Code's folders whichever client is in use, which is why this file names a client.
// The mod imports this too, so it uses no Bun or Node API. The launchers and find-bun.js have the same rule.

/** The folder that holds our home, in the user's folder and in a project. */
export const CONFIG_FOLDER = '.claude';

interface Folders {
  CLAUDE_CONFIG_DIR?: string;
  HOME?: string;
  USERPROFILE?: string;
}

/** Windows goes by USERPROFILE, whatever Git Bash makes of HOME. WSL may have both too, and goes by HOME. */
export function userFolder({ HOME, USERPROFILE }: Folders): string | undefined {
  return HOME?.startsWith('/') ? HOME : USERPROFILE || HOME;
}

/** The configuration folder. It is relative if `CLAUDE_CONFIG_DIR` is. */
export function configDir(env: Folders, userDir = userFolder(env)): string {
  return env.CLAUDE_CONFIG_DIR || `${userDir}/${CONFIG_FOLDER}`;
}

/** Where marketplaces' plugins are installed, ours among them. */
export function pluginCache(config: string, env: Record<string, string | undefined>): string {
  return `${env.CLAUDE_CODE_PLUGIN_CACHE_DIR || `${config}/plugins`}/cache`;
}
