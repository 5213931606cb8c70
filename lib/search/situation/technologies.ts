/**
 * A line is a technology's name, then other words that name it, then how a project shows it: `.ending` and `/name` for
 * files, and `+word` for a word of a dependency's name. Its own words count there too. An indented line is built on
 * the language above it.
 */
const LANGUAGES = `
javascript js nodejs node.js ecmascript npm .js .jsx .mjs .cjs
 typescript ts .ts .tsx .mts
 react reactjs react.js jsx tsx
 nextjs next.js +next
 vue vuejs vue.js nuxt .vue
 angular angularjs
 svelte sveltekit .svelte
 astro .astro
 nestjs nest.js
 expressjs express.js +express
 electron
 expo
python python3 pytest pandas numpy pytorch .py .ipynb
 django
 fastapi
 flask
golang goroutines .go
rust .rs
java maven junit .java
 spring springboot
 quarkus
kotlin ktor .kt
 android jetpack /androidmanifest.xml
scala .scala
csharp c# dotnet .cs
 blazor .razor
 unity /projectversion.txt
fsharp f# .fs
cpp c++ cmake .cpp .cc .cxx .hpp .c
swift swiftui ios xcode uikit .swift
dart flutter .dart
php .php
 laravel
 symfony
 wordpress /wp-config.php
 drupal
ruby rspec .rb
 rails
elixir .ex .exs
erlang .erl
haskell .hs
clojure .clj
ocaml .ml
perl .pm .pl
lua .lua
zig .zig
julia .jl
solidity .sol
powershell pwsh .ps1 .psm1
godot gdscript .gd
salesforce .cls
`;

/** What a project may take up at any time, so that lacking it counts against nothing. */
const TOOLS = `
bash .sh .bash
nix .nix
docker /dockerfile /docker-compose.yml /compose.yaml
kubernetes k8s helm /chart.yaml /kustomization.yaml
terraform .tf
aws +boto3
azure .bicep
gcp
cloudflare +wrangler
postgres postgresql +pg +psycopg +psycopg2 +asyncpg +pgx +npgsql
mysql +mysql2
sqlite +sqlite3
mongodb +mongoose +pymongo
redis +ioredis
graphql .graphql
tailwind +tailwindcss
playwright
prisma .prisma
supabase
stripe
mcp +modelcontextprotocol +fastmcp
llm +openai +langchain +llamaindex
game +monogame +pygame +phaser +bevy +libgdx +raylib +ebiten .unity .tscn .uproject
cli +commander +yargs +oclif +clap +cobra +typer +commandline +picocli
`;

export interface Technology {
  name: string;
  /** The language that it is built on, or its own name for a language. A tool has none. */
  language?: string;
}

/** It is searched as text, which is quicker than making a map of it for one prompt. */
const TABLE = `${LANGUAGES}${TOOLS}`.replaceAll('\n', ' \n ');
const FIRST_TOOL = TABLE.indexOf('\n  \n');

/** A technology's number is where its line starts in the table. */
export function technologyAt(line: number): Technology {
  const isIndented = (start: number): boolean => TABLE[start + 2] === ' ';
  const nameAt = (start: number): string => TABLE.slice(start + 2, TABLE.indexOf(' ', start + 3)).trim();
  let top = line;
  while (isIndented(top)) top = TABLE.lastIndexOf('\n', top - 1);
  return { name: nameAt(line), language: line < FIRST_TOOL ? nameAt(top) : undefined };
}

/** The number of the technology that has this word, `.ending`, `/name` or `+word`, or -1. */
function findTechnology(mark: string): number {
  const at = mark.trim() ? TABLE.indexOf(` ${mark} `) : -1;
  return at < 0 ? -1 : TABLE.lastIndexOf('\n', at);
}

let marks: Set<string> | undefined;

/** The numbers of the technologies that these words name. An index reads many, so here a set pays for itself. */
export function findTechnologies(all: string[]): number[] {
  marks ??= new Set(TABLE.split(' '));
  return all.filter((word) => marks?.has(word)).map(findTechnology);
}

export function technologyOf(mark: string): Technology | undefined {
  const line = findTechnology(mark);
  return line < 0 ? undefined : technologyAt(line);
}

export function technologyOfFile(path: string): Technology | undefined {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
  return technologyOf(`/${name}`) ?? (name.includes('.') ? technologyOf(name.slice(name.lastIndexOf('.'))) : undefined);
}
