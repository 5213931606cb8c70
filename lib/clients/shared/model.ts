const FAMILIES = ['sonnet', 'opus', 'haiku'];

/** The Claude family that another tool's model name plainly means. In a list, the first choice decides. */
export function claudeFamily(model: unknown): string | undefined {
  const name = Array.isArray(model) ? model[0] : model;
  if (typeof name !== 'string' || /[|,]/.test(name)) return undefined;
  const pieces = name.toLowerCase().split(/\/|anthropic\./);
  const words: string[] = pieces.at(-1)?.match(/[a-z]+/g) ?? [];
  const families = FAMILIES.filter((family) => words.includes(family));
  // Other makers' models borrow these words, as `opus-mt` does.
  const isClaude = words[0] === 'claude' || words.every((word) => word === families[0] || word === 'thinking');
  return isClaude && families.length === 1 ? families[0] : undefined;
}
