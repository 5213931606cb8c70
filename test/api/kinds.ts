import fs from 'node:fs';
import { agentFile } from '../support/sandbox.ts';

const markdown = (name, description) => [`${name}.md`, agentFile(name, description)];

function folder(id, root, writable, file = markdown) {
  return {
    id,
    writable,
    watched: true,
    put: (w, name, description) => w.write(`${root}/${file(name, description)[0]}`, file(name, description)[1]),
    drop: (w, name) => w.delete(`${root}/${file(name, '')[0]}`),
    cut: (w) => fs.renameSync(w.at(root), w.at('../away')),
    mend: (w) => fs.renameSync(w.at('../away'), w.at(root)),
  };
}

function git() {
  const files = folder('repo', '../repo', false);
  const commit = (w) =>
    w.spawn(['sh', '-ec', 'git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm t'], {
      cwd: w.at('../repo'),
    });
  const committing =
    (change) =>
    (w, ...args) => {
      change(w, ...args);
      return commit(w);
    };
  return {
    ...files,
    watched: false,
    isAdded: true,
    put: committing(files.put),
    drop: committing(files.drop),
    add: (w) => w.json(`sources add file://${w.at('../repo')}`),
  };
}

function custom() {
  const files = folder('mine', '../table', true);
  const at = (w, path = '') => w.at(`../table/${path}`);
  const connect = (w, registry) =>
    registry.addSource({
      id: 'mine',
      list: async () => fs.readdirSync(at(w)).map((path) => ({ path, content: fs.readFileSync(at(w, path)) })),
      write: async (path, content) => fs.writeFileSync(at(w, path), content),
      remove: async (path) => fs.rmSync(at(w, path)),
    });
  return { ...files, watched: false, isAdded: true, connect };
}

function plugin() {
  const add = (w) => {
    w.write('~/.claude/settings.json', { enabledPlugins: { 'kit@market': true } });
    w.write('~/.claude/plugins/installed_plugins.json', {
      version: 2,
      plugins: { 'kit@market': [{ scope: 'user', installPath: w.at('~/cache/kit') }] },
    });
  };
  return {
    ...folder('plugin:kit@market', '~/cache/kit', false, (name, description) => [
      `agents/${name}.md`,
      agentFile(name, description),
    ]),
    add,
  };
}

const toml = (name, description) => [
  `${name}.toml`,
  `name = "${name}"\ndescription = "${description}"\ndeveloper_instructions = "You are ${name}."`,
];
const json = (name, description) => [
  `${name}.json`,
  JSON.stringify({ name, description, prompt: `You are ${name}.`, tools: ['read'], model: null }),
];

/** Every kind of source, with how to change its upstream behind the registry's back. */
export const KINDS = {
  "the user's folder": folder('user', '~/.claude/agents', true),
  "the project's folder": folder('project', '.claude/agents', true),
  'a plugin': plugin(),
  Copilot: folder('project-copilot', '.github/agents', false, (name, description) => [
    `${name}.agent.md`,
    agentFile(name, description),
  ]),
  OpenCode: folder('opencode', '~/.config/opencode/agents', false),
  'Gemini CLI': folder('gemini', '~/.gemini/agents', false),
  Cursor: folder('project-cursor', '.cursor/agents', false),
  Codex: folder('codex', '~/.codex/agents', false, toml),
  Kiro: folder('kiro', '~/.kiro/agents', false, json),
  OpenClaw: folder('openclaw', '~/.openclaw', true, (name, description) => [
    `workspace-${name}/SOUL.md`,
    `${description}\n`,
  ]),
  'an added folder': { ...folder('team', '../team', true), isAdded: true, add: (w) => w.json('sources add ../team') },
  git: git(),
  'a custom source': custom(),
};
