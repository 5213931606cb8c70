import type { IndexedAgent } from './record.ts';

const SAFE_ID = /^[A-Za-z0-9][\w.-]{0,63}$/;

/** Text as a safe id, or undefined where that would lose letters, as with CJK. */
export function slugify(text: string): string | undefined {
  if (SAFE_ID.test(text)) return text;
  const folded = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ß', 'ss');
  if (/[^\P{L}a-z]/u.test(folded)) return undefined;
  const spelt = folded.replace(/(?<=[a-z])\+\+/g, 'pp').replace(/(?<=[a-z])#/g, 'sharp');
  const words = spelt.match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 64).replace(/-$/, '');
}

/** Text as an id in its own script, for a name that `slugify` cannot spell. Undefined where it has no letter or digit. */
export function slugInAnyScript(text: string): string | undefined {
  const words = text
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  // Even at four bytes a character, it then fits in a file's name.
  return words ? [...words.join('-')].slice(0, 56).join('').replace(/-$/, '') : undefined;
}

/** `ops/triage.agent.md` gives `triage`. */
export function stemOf(key: string): string {
  return key.slice(key.lastIndexOf('/') + 1).replace(/(\.agent|\.chatmode)?\.[A-Za-z]+$/i, '');
}

/** Longer names that reach an agent whatever its id, most readable first. */
export function qualifiedIds(agent: IndexedAgent): string[] {
  const { slug, key } = agent.internal;
  const [top = '', ...below] = key.split('/');
  const origin = agent.source.slice(agent.source.indexOf(':') + 1).replace('@', '-');
  const folders = agent.kind === 'agent' && below.length > 0 ? [agent.category, top] : [];
  const qualifiers = [...folders, origin, agent.scope, stemOf(key)].map(slugify);
  return [...new Set(qualifiers)].filter((part) => part && part !== slug).map((part) => `${part}:${slug}`);
}

/** A name that no other agent can have. It is never shown, but settings may hold one. */
export function uniqueName({ internal }: IndexedAgent): string {
  return `${internal.uid}:${internal.slug}`;
}

/** The source and the path in it. Unlike an id, it stays with one file whatever else is installed. */
export function addressOf({ source, internal }: IndexedAgent): string {
  return `${source}:${internal.key}`;
}

/** The id in the letters that Claude Code allows in the name of an agent type. */
export function typeName(agent: IndexedAgent): string {
  return /^[\w-]+$/.test(agent.id) ? agent.id : `${agent.id.replace(/[^\w-]/g, '-').slice(-55)}-${agent.internal.uid}`;
}

/** The names under which a deny rule could mean this agent. */
export function ruleNames(agent: IndexedAgent): string[] {
  const bare = agent.scope === 'plugin' ? [] : [agent.declared_name, agent.internal.slug];
  return [...new Set([agent.id, ...bare, agent.internal.listed?.name ?? agent.id])];
}
