// How to start each client against the mock, with a dummy key and its own traffic off.
import fs from 'node:fs';
import { dirname, join } from 'node:path';

const INSTALLED = join(import.meta.dir, '../../../node_modules/.clients');
const PACKAGES = join(INSTALLED, 'node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;

export interface Launch {
  home: string;
  project: string;
  url: string;
  /** Without one, the client opens its terminal interface. */
  prompt?: string;
  /** Go on with the last conversation. */
  resume?: boolean;
  args: string[];
}

interface Program {
  command: string[];
  env: Record<string, string>;
}

function inPackage(name: string, pattern: string): string {
  if (!fs.existsSync(INSTALLED))
    throw new Error('The other clients are not installed. Run: node dev/clients/install.js');
  const [path] = new Bun.Glob(pattern).scanSync({ cwd: join(PACKAGES, name), absolute: true });
  if (!path) throw new Error(`${name} has no ${pattern}`);
  return path;
}

function opencode({ url, prompt, resume, args }: Launch): Program {
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: url, apiKey: 'dummy' },
    models: { model: { limit: { context: 200_000, output: 8000 } } },
  };
  const turn = ['run', ...(resume ? ['--continue'] : []), ...args, prompt ?? ''];
  return {
    command: [inPackage(`opencode-${PLATFORM}`, 'bin/opencode'), ...(prompt === undefined ? args : turn)],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: 'mock/model', provider: { mock } }),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      // OpenCode installs its plugin types from npm at start, and with no network would retry for a minute.
      npm_config_offline: 'true',
      // Its skill tool would download ripgrep, which Codex's package has.
      PATH: `/usr/bin:/bin:${dirname(inPackage(`@openai/codex-${PLATFORM}`, 'vendor/*/codex-path/rg'))}`,
    },
  };
}

function pi({ home, url, prompt, resume, args }: Launch): Program {
  const mock = { baseUrl: url, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'model' }] };
  fs.mkdirSync(join(home, '.pi/agent'), { recursive: true });
  fs.writeFileSync(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { mock } }));
  const program = [
    join(INSTALLED, 'node/bin/node'),
    inPackage('@earendil-works/pi-coding-agent', 'dist/bundle/cli.js'),
  ];
  return {
    command: [
      ...program,
      '--provider',
      'mock',
      '--model',
      'model',
      ...(resume ? ['--continue'] : []),
      ...args,
      ...(prompt === undefined ? [] : ['-p', prompt]),
    ],
    env: { PI_OFFLINE: '1' },
  };
}

function codex({ project, url, prompt, resume, args }: Launch): Program {
  const settings = [
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}",env_key="MOCK_KEY",wire_api="responses"}`,
    `projects={${JSON.stringify(project)}={trust_level="trusted"}}`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'features.daemon_auto_start=false',
  ].flatMap((setting) => ['-c', setting]);
  const program = [join(INSTALLED, 'node/bin/node'), inPackage('@openai/codex', 'bin/codex.js')];
  const turn = ['exec', '--skip-git-repo-check', ...(resume ? ['resume', '--last'] : [])];
  return {
    command: [...program, ...settings, ...args, ...(prompt === undefined ? [] : [...turn, prompt])],
    env: { MOCK_KEY: 'dummy' },
  };
}

export const PROGRAMS = { opencode, pi, codex };
export type ClientName = keyof typeof PROGRAMS;
