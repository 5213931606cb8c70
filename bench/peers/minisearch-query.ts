/** Usage: echo '{"prompt":"…"}' | bun bench/peers/minisearch-query.ts SAVED_INDEX */
import { minisearch } from './minisearch.ts';
import { answer } from './peer.ts';

await answer(minisearch);
