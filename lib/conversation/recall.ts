// Most conversations in a project start with the same listings as the last, so its plan can serve again.
import type { Context } from '../platform/context.ts';
import { readIfFile } from '../platform/files.ts';
import { cachePath, digest } from '../platform/paths.ts';
import { DAY_MS } from '../platform/time.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { roughUse } from '../store/use/record.ts';
import { projectStack } from './project-stack.ts';
import { conversationPath, readState } from './state.ts';
import { writePrivately } from './upkeep.ts';

interface Saved<Result> {
  key: string;
  result: Result;
  /** The conversation's offer, as `saveOffer` wrote it, in base64. */
  offer?: string;
}

interface Asking {
  /** Which of a client's questions it is. */
  topic: string;
  /** All that the client said which the result depends on. */
  inputs: unknown;
  /** Set if the work saves this conversation's offer. */
  conversation?: string;
}

/** The result of `work`, or its last one here if that is of today, and the inputs, index, stack and use are the same. */
export async function recalled<Result>(
  index: RegistryIndex,
  context: Context,
  { topic, inputs, conversation }: Asking,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const day = Math.floor(context.now().getTime() / DAY_MS);
  const key = digest(JSON.stringify([inputs, index.checksum, roughUse(context), projectStack(context), day]));
  const path = cachePath(context, 'plans', `${topic}-${digest(context.project ?? '')}.json`);
  const offerPath = conversation && conversationPath(context, conversation, 'listed');
  const saved = readState<Saved<Result>>(path);
  if (saved?.key === key) {
    if (offerPath && saved.offer) writePrivately(offerPath, Buffer.from(saved.offer, 'base64'));
    return saved.result;
  }
  const result = await work();
  writePrivately(path, JSON.stringify({ key, result, offer: offerPath && readIfFile(offerPath)?.toString('base64') }));
  return result;
}
