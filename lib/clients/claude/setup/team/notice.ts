// Tells a teammate who lacks this project's release of Agent Registry how to get it. This runs inside Claude Code,
// since they may have no Bun, Node or shell. It is copied into the project alone, so it imports nothing.

interface Engine {
  plugin: { root: string };
  env: { get(name: string): Promise<string | undefined> };
  fs: { read(path: string): Promise<string> };
  settings: { read(): Promise<{ enabledPlugins?: Record<string, unknown> }> };
  ui: { log(text: string): void };
}

type On = (event: 'session.start', hook: ($: Engine, e: object, next: (e: object) => unknown) => unknown) => void;

const isWindowsPath = (path: string): boolean => !path.startsWith('/');

/** The version of the plugin in a folder, if it holds one. */
async function versionIn($: Engine, folder: string): Promise<string | undefined> {
  try {
    return String(JSON.parse(await $.fs.read(`${folder}/.claude-plugin/plugin.json`)).version);
  } catch {
    return undefined;
  }
}

async function faultOf($: Engine, wanted: string): Promise<string | undefined> {
  const setup = $.plugin.root;
  const user = isWindowsPath(setup) ? await $.env.get('USERPROFILE') : await $.env.get('HOME');
  const config = (await $.env.get('CLAUDE_CONFIG_DIR')) || `${user}/.claude`;
  const own = await versionIn($, `${config}/skills/agent-registry`);
  const projects = await versionIn($, setup.replace(/-setup$/, ''));
  const plugins = Object.entries((await $.settings.read()).enabledPlugins ?? {});
  const hasPlugin = plugins.some(([id, on]) => on && /^agent-registry@(?!skills-dir$)/.test(id));

  if (projects && (own || hasPlugin)) return 'you have it installed twice';
  if (hasPlugin) return undefined;
  const version = own ?? projects;
  if (!version) return 'it is not installed here';
  return version.localeCompare(wanted, 'en', { numeric: true }) < 0 ? 'you have an older version' : undefined;
}

function installCommand(setup: string, version: string): string {
  return isWindowsPath(setup)
    ? `npx --yes --package "${setup}\\agent-registry-${version}.tgz" agent-registry-install --join`
    : `bash '${setup.replaceAll("'", "'\\''")}/install.sh'`;
}

export function register(on: On): void {
  on('session.start', async ($, e, next) => {
    const version = await versionIn($, $.plugin.root);
    const fault = version && (await faultOf($, version));
    if (version && fault) {
      const command = installCommand($.plugin.root, version);
      $.ui.log(`This project uses Agent Registry ${version}, and ${fault}. To complete the set-up, run: ${command}`);
    }
    return next(e);
  });
}
