import { statSync } from 'node:fs';
import type { Kind } from '../catalog/record.ts';
import { readBounded } from '../catalog/walk.ts';
import { whyDropped, whySkillMisread } from '../clients/claude/files/faults.ts';
import { readAsClient } from '../clients/claude/files/header.ts';
import { findSlips } from '../clients/claude/files/lint.ts';
import { isUnreadRestriction } from '../clients/shared/tool-grants.ts';
import { decode, encodingFault } from '../platform/decode.ts';
import type { ParsedFile, SkippedFile } from '../store/home/parse-file.ts';
import type { Fleet } from '../store/resolve/fleet.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import type { CheckReport, Finding } from './finding.ts';

const at = (path: string, code: string, message: string): Finding => ({ code, path, message: `${path}: ${message}` });

/** Undefined for a file that is too large, or is no regular file. */
function bytesAt(path: string): Uint8Array | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? readBounded(path, stats.size) : undefined;
  } catch {
    return undefined;
  }
}

/** Warnings for a header's slips, but not for the key that the file's error already names. */
function slipsIn(path: string, text: string, kind: Kind, error = ''): Finding[] {
  const slips = findSlips(readAsClient(text).fields, kind);
  const named = /its key ("[^"]+")/.exec(error)?.[1];
  return slips
    .filter(({ message }) => !named || !message.includes(named))
    .map((slip) => at(path, slip.code, slip.message));
}

function checkAgent({ file, bytes, format, definition }: ParsedFile, isLoadedByClient: boolean): CheckReport {
  const { path } = file;
  if (format !== 'claude') {
    const unread = definition.warnings.filter(isUnreadRestriction);
    const garbled = [encodingFault(bytes) ?? []].flat().map((fault) => at(path, 'unreadable', fault));
    return { errors: [], warnings: [...garbled, ...unread.map((warning) => at(path, 'unread-restriction', warning))] };
  }
  const text = decode(bytes);
  // A file with a `call_sign` in place of a name is written for the registry, which runs it.
  const { name, call_sign } = readAsClient(text).fields;
  const fault = isLoadedByClient && (name || !call_sign) ? definition.clientFault : undefined;
  const verb = definition.clientDrops ? 'drops' : 'misreads';
  return {
    errors: fault ? [at(path, `client-${verb}`, `Claude Code ${verb} it: ${fault}`)] : [],
    warnings: slipsIn(path, text, 'agent', fault),
  };
}

/** A file that we could not read as an agent. In an agents folder it is an error if the client drops it too. */
function checkSkipped(
  { key, path, cause, bystander, switchedOff }: SkippedFile,
  isLoadedByClient: boolean,
): CheckReport {
  const bytes = isLoadedByClient ? bytesAt(path) : undefined;
  const header = bytes && readAsClient(new TextDecoder().decode(bytes));
  const dropped = header && whyDropped(key, header);
  // Notes among the agents are no fault, but a header whose every key is misspelt makes an agent look like notes.
  const isMeant = bystander ? header && findSlips(header.fields, 'agent').length > 0 : !switchedOff;
  if (!isMeant) return { errors: [], warnings: [] };
  if (!dropped) return { errors: [], warnings: [at(path, 'unreadable', cause)] };
  return { errors: [at(path, 'client-drops', `Claude Code drops it: ${bystander ? dropped : cause}`)], warnings: [] };
}

function checkSkill(path: string): CheckReport {
  const bytes = bytesAt(path);
  if (!bytes) return { errors: [], warnings: [] };
  const fault = whySkillMisread(bytes);
  return {
    errors: fault ? [at(path, 'client-misreads', `Claude Code misreads it: ${fault}`)] : [],
    warnings: slipsIn(path, decode(bytes), 'skill'),
  };
}

/** What is wrong in the files of agents, registered or not, and of skills. A plugin's files are its author's to mend. */
export function checkFiles(sources: SourceState[], fleet: Fleet, projectOnly: boolean): CheckReport {
  const isChecked = (scope: string): boolean => scope === 'project' || (scope === 'user' && !projectOnly);
  const ofSources = sources
    .filter(({ home }) => isChecked(home.scope))
    .flatMap(({ upstream: { isAgentsFolder = false, namespace }, originals, unregistered, passed }) => [
      ...(namespace ? [] : [...originals.values(), ...unregistered]).map((file) => checkAgent(file, isAgentsFolder)),
      ...passed.map((file) => checkSkipped(file, isAgentsFolder)),
    ]);
  const onlyInStore = fleet.stored
    .filter(({ agent, entry }) => isChecked(agent.scope) && entry.mode !== 'copy' && agent.format === 'claude')
    .flatMap(({ agent: { path } }) => slipsIn(path, decode(bytesAt(path) ?? new Uint8Array()), 'agent'));
  const ofSkills = fleet.skills
    .filter(({ agent }) => isChecked(agent.scope))
    .map(({ agent }) => checkSkill(agent.path));
  const reports = [...ofSources, ...ofSkills];
  return {
    errors: reports.flatMap(({ errors }) => errors),
    warnings: [...reports.flatMap(({ warnings }) => warnings), ...onlyInStore],
  };
}
