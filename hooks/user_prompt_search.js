// Finds the bytecode as lib/host/compiled/load.ts does. Importing that module would add a tenth to every prompt.
function compiled() {
  const config = process.env.CLAUDE_CONFIG_DIR || `${process.env.HOME}/.claude`;
  const key = Bun.hash(`${import.meta.dir.slice(0, -'/hooks'.length)}/lib/host/compiled${Bun.version}`).toString(16);
  const folder = `${config}/agent-registry/cache/v1/code/${key}`;
  const file = `${folder}/prompt-hook.cjs`;
  try {
    const isWhole = config[0] === '/' && Bun.file(file).lastModified === Bun.file(`${file}.jsc`).lastModified;
    return isWhole && require(file).isCurrent(folder, 'prompt-hook') && require(file);
  } catch {
    return false;
  }
}

await (compiled() || require('../lib/host/hooks/prompt-main.ts')).main();
