import type { SearchDocument } from '../../lib/search/types.ts';

export type Boosts = Record<'name' | 'description' | 'body', number>;

/** Another search library, with stemming and stop words, over the same fields as ours. */
export interface Peer<Index> {
  name: string;
  /** The best of those that `bench/accuracy.ts --tune-peers` tries. */
  boosts: Boosts;
  build(documents: SearchDocument[]): Index;
  save(index: Index): string;
  load(saved: string): Index;
  /** The names of the best five. */
  search(index: Index, query: string, boosts: Boosts): string[];
}

/** Does a hook's work with a peer: loads the index saved at `argv[2]` and answers the `prompt` of the JSON on stdin. */
export async function answer<Index>(peer: Peer<Index>): Promise<void> {
  const { prompt } = JSON.parse(await Bun.stdin.text()) as { prompt: string };
  const index = peer.load(await Bun.file(process.argv[2] ?? '').text());
  console.log(peer.search(index, prompt, peer.boosts).join('\n'));
}
