import { type AgentParts, textField } from '../../catalog/assemble.ts';
import type { HeaderFields } from '../../catalog/header.ts';
import { stemOf } from '../../catalog/ids.ts';

export interface AgentText {
  text: string;
  bytes: Uint8Array;
  /** The path below the source's folder, with `/`. */
  key: string;
  /** The file is known to be an agent, whether or not it reads as one. */
  known: boolean;
}

/** Reads one format. Undefined means the file is no agent; a `RegistryError` means it is a faulty one. */
export type FormatReader = (file: AgentText) => AgentParts | undefined;

/** The `name` field, or else the file's own name. */
export function nameOrStem(fields: HeaderFields, file: AgentText): string {
  return textField(fields, 'name') ?? stemOf(file.key);
}

const PAPERWORK = /^(readme|changelog|changes|contributing|licen[cs]e|code_of_conduct|notes|todo|claude|agents)(\.|$)/i;
const ADDRESSES_THE_MODEL =
  /^[*_> ]*(you are|you['’]re|your (role|job|task) is|act as)\b|^[*_> ]*(你是|あなたは|당신은)/im;

/** A README, a changelog or the like, by its name. */
export function isPaperwork(file: AgentText): boolean {
  return PAPERWORK.test(stemOf(file.key));
}

/** Whether a Markdown file with neither name nor description is an agent all the same. */
export function readsAsAgent(file: AgentText, body: string): boolean {
  if (file.known) return true;
  const opening = body.slice(0, 2000).split('\n');
  const prose = opening.filter((line) => line.trim() && !line.startsWith('#')).slice(0, 2);
  return !isPaperwork(file) && ADDRESSES_THE_MODEL.test(prose.join('\n'));
}
