/** Usage: echo '{"prompt":"…"}' | bun bench/peers/orama-query.ts SAVED_INDEX */
import { orama } from './orama.ts';
import { answer } from './peer.ts';

await answer(orama);
