const { env } = process;

// This repeats how lib/platform/compiled/load.ts finds the bytecode, because importing any module here, however small,
// makes every prompt's hook 5% slower. test/platform/compiled.test.ts holds the two together.
async function compiled() {
  const config = env.CLAUDE_CONFIG_DIR || `${(env.HOME?.[0] !== '/' && env.USERPROFILE) || env.HOME}/.claude`;
  const [root, slash] = [import.meta.dir.slice(0, -'/hooks'.length), import.meta.dir.at(-'/hooks'.length)];
  const key = Bun.hash([root, 'lib', 'platform', 'compiled'].join(slash) + Bun.revision + (env.NODE_PATH ?? ''));
  const folder = `${config}/agent-registry/cache/v1/code/${key.toString(16)}`;
  const file = `${folder}/prompt-hook.cjs`;
  try {
    const isAbsolute = config[0] === '/' || config[1] === ':';
    const isWhole = isAbsolute && Bun.file(file).lastModified === Bun.file(`${file}.jsc`).lastModified;
    return isWhole && (await require(file).isCurrent(folder, 'prompt-hook')) && require(file);
  } catch {
    return false;
  }
}

/** Without the dependencies the prompt goes through. Where no mod says what to do about that, this does. */
function fromSource() {
  try {
    const fault = require('../lib/platform/prepare.ts').prepare();
    if (!fault) return require('../lib/clients/claude/hooks/prompt-main.ts');
    if (env.CLAUDECODE && !env.AGENT_REGISTRY_TURN) console.log(JSON.stringify({ systemMessage: fault }));
  } catch (error) {
    if (env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
}

// The mod answers a conversation's first prompt itself, once the client has shown what it lists.
if (env.AGENT_REGISTRY_TURN !== `${env.CLAUDE_CODE_SESSION_ID} mod`) await ((await compiled()) || fromSource())?.main();
