import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { decode } from '../../platform/decode.ts';
import { Fingerprint } from '../../platform/fingerprint.ts';
import { MARKDOWN } from '../../sources/folder.ts';
import type { UpstreamFile } from '../../sources/upstream.ts';
import { walk } from '../../sources/walk.ts';

export interface Mention {
  path: string;
  names: string[];
}

function instructionFiles(context: Context): UpstreamFile[] {
  const only = (wanted: (name: string) => boolean) => (names: string[]) => names.filter(wanted);
  const memory = only((name) => /^CLAUDE(\.local)?\.md$/.test(name));
  const notOurs = only((name) => name !== 'agent-registry');
  const { project } = context;
  const configs = [
    { dir: context.config, boundary: undefined },
    ...(project ? [{ dir: join(project, '.claude'), boundary: project }] : []),
  ];
  const places = [
    ...(project ? [{ dir: project, boundary: project, narrow: memory }] : []),
    ...configs.map((config) => ({ ...config, narrow: memory })),
    ...configs.flatMap(({ dir, boundary }) =>
      ['commands', 'skills', 'rules'].map((name) => ({ dir: join(dir, name), boundary, narrow: notOurs })),
    ),
  ];
  return places.flatMap(({ dir, ...options }) => {
    try {
      return walk(dir, { match: MARKDOWN, ...options }, new Fingerprint()).files;
    } catch {
      return [];
    }
  });
}

/** The commands, skills and CLAUDE.md files that name any of these agents. */
export function findMentions(context: Context, names: string[]): Mention[] {
  if (names.length === 0) return [];
  return instructionFiles(context).flatMap(({ path, read }) => {
    let text: string;
    try {
      text = decode(read()).text;
    } catch {
      return [];
    }
    const words = new Set(text.match(/[\w-]+/g));
    const named = names.filter((name) =>
      /^[\w-]+$/.test(name) ? words.has(name) || words.has(`agent-${name}`) : text.includes(name),
    );
    return named.length > 0 ? { path, names: [...new Set(named)] } : [];
  });
}
