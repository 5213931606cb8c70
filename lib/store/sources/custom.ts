import type { Upstream } from '../../catalog/upstream.ts';
import { snapshotSource } from './snapshot.ts';

/** What a program supplies to have the registry mirror agents from anywhere. */
export interface CustomSource {
  id: string;
  /** Every agent file there is now. Throw when the upstream cannot be reached, and nothing is archived. */
  list(): Promise<{ path: string; content: string | Uint8Array }[]>;
  /** Leave these two out, and the source is read-only. */
  write?(path: string, content: string): Promise<void>;
  remove?(path: string): Promise<void>;
}

export function customSource(source: CustomSource): Upstream {
  const load = async () =>
    (await source.list()).map(({ path, content }) => ({ key: path, bytes: Buffer.from(content) }));
  return {
    ...snapshotSource({ id: source.id, kind: 'custom', location: source.id }, load),
    write: source.write && ((key, bytes) => source.write?.(key, Buffer.from(bytes).toString())),
    remove: source.remove?.bind(source),
  };
}
