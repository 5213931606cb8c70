/** Usage: bun bench/peers/build.ts minisearch|orama FOLDER SAVED_INDEX */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import matter from 'gray-matter';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Peer } from './peer.ts';

function read(path: string): SearchDocument {
  const text = readFileSync(path, 'utf8');
  try {
    const { data, content } = matter(text);
    return { name: String(data.name), description: String(data.description), examples: '', body: content };
  } catch {
    return { name: path, description: '', examples: '', body: text };
  }
}

const [name = '', folder = '', target = ''] = process.argv.slice(2);
const peer: Peer<unknown> = (await import(`./${name}.ts`))[name];
const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
writeFileSync(target, peer.save(peer.build(paths.map((path) => read(join(folder, path))))));
console.log(`Indexed ${paths.length}`);
