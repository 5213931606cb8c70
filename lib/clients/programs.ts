export interface Recipe {
  /** Below `lib/`. */
  entry: string;
  /** Of the modules that are loaded on demand, those to compile in. The others stay source. */
  alsoTakes?: RegExp;
}

/** What clients start so often that it is kept as bytecode. */
export const CLIENT_PROGRAMS = {
  'prompt-hook': { entry: 'clients/claude/hooks/prompt-main.ts', alsoTakes: /./ },
  'session-hook': { entry: 'clients/claude/hooks/start-main.ts', alsoTakes: /\/(situational|sentences)\.ts$/ },
  'other-client': { entry: 'clients/plugin/main.ts', alsoTakes: /^(?!.*refresh\.ts$)/ },
} satisfies Record<string, Recipe>;
