import { statSync } from 'node:fs';
import type { IndexedAgent } from '../catalog/record.ts';
import { readBounded } from '../catalog/walk.ts';
import type { FileFault } from '../clients/client.ts';
import { hostFiles } from '../clients/clients.ts';
import { host } from '../clients/host.ts';
import { isUnreadRestriction } from '../clients/shared/tool-grants.ts';
import { encodingFault } from '../platform/decode.ts';
import type { ParsedFile, SkippedFile } from '../store/home/parse-file.ts';
import type { Fleet } from '../store/resolve/fleet.ts';
import type { SourceState } from '../store/sync/source-state.ts';
import type { CheckReport, Finding } from './finding.ts';

function report(path: string, faults: FileFault[]): CheckReport {
  const findings = (wanted: boolean): Finding[] =>
    faults
      .filter(({ isError = false }) => isError === wanted)
      .map(({ code, message }) => ({ code, path, message: `${path}: ${message}` }));
  return { errors: findings(true), warnings: findings(false) };
}

/** Undefined for a file that is too large, or is no regular file. */
function bytesAt(path: string): Uint8Array | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? readBounded(path, stats.size) : undefined;
  } catch {
    return undefined;
  }
}

function encodingFaults(bytes: Uint8Array): FileFault[] {
  const message = encodingFault(bytes);
  return message ? [{ code: 'unreadable', message }] : [];
}

function checkAgent({ file, bytes, format, definition }: ParsedFile, isLoadedByHost: boolean): CheckReport {
  if (format === host.id && isLoadedByHost) return report(file.path, hostFiles.checkAgent(bytes, definition));
  const unread = definition.warnings.filter(isUnreadRestriction);
  const faults =
    format === host.id
      ? hostFiles.checkAgent(bytes)
      : unread.map((message) => ({ code: 'unread-restriction', message }));
  return report(file.path, [...encodingFaults(bytes), ...faults]);
}

/** A file that we could not read as an agent. In the host's agents folder it is an error if the host drops it too. */
function checkSkipped({ key, path, cause, bystander, switchedOff }: SkippedFile, isLoadedByHost: boolean): CheckReport {
  const bytes = isLoadedByHost && !switchedOff ? bytesAt(path) : undefined;
  const dropped = bytes && hostFiles.checkUnread(bytes, key, bystander ? undefined : cause);
  return report(path, dropped ? [dropped] : bystander || switchedOff ? [] : [{ code: 'unreadable', message: cause }]);
}

function checkSkill({ path, clients = [] }: IndexedAgent): CheckReport {
  const bytes = bytesAt(path);
  const isOthers = clients.length > 0 && !clients.includes(host.id);
  return report(path, bytes ? (isOthers ? encodingFaults : hostFiles.checkSkill)(bytes) : []);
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
    .filter(({ agent, entry }) => isChecked(agent.scope) && entry.mode !== 'copy' && agent.format === host.id)
    .map(({ agent: { path } }) => report(path, hostFiles.checkAgent(bytesAt(path) ?? new Uint8Array())));
  const ofSkills = fleet.skills.filter(({ agent }) => isChecked(agent.scope)).map(({ agent }) => checkSkill(agent));
  const reports = [...ofSources, ...ofSkills, ...onlyInStore];
  return {
    errors: reports.flatMap(({ errors }) => errors),
    warnings: reports.flatMap(({ warnings }) => warnings),
  };
}
