// This repeats how lib/platform/compiled/load.ts finds the bytecode, because importing any module here, however small,
// makes every prompt's hook 5% slower. test/platform/compiled.test.ts holds the two together.
async function compiled() {
  const config = process.env.CLAUDE_CONFIG_DIR || `${process.env.HOME}/.claude`;
  const key = Bun.hash(`${import.meta.dir.slice(0, -'/hooks'.length)}/lib/platform/compiled${Bun.revision}`).toString(
    16,
  );
  const folder = `${config}/agent-registry/cache/v1/code/${key}`;
  const file = `${folder}/prompt-hook.cjs`;
  try {
    const isWhole = config[0] === '/' && Bun.file(file).lastModified === Bun.file(`${file}.jsc`).lastModified;
    return isWhole && (await require(file).isCurrent(folder, 'prompt-hook')) && require(file);
  } catch {
    return false;
  }
}

/** Without the dependencies this fails to load. The prompt goes through, as the start hook has said what to do. */
function fromSource() {
  try {
    return require('../lib/clients/claude/hooks/prompt-main.ts');
  } catch (error) {
    if (process.env.AGENT_REGISTRY_DEBUG) console.error(error);
  }
}

await ((await compiled()) || fromSource())?.main();
