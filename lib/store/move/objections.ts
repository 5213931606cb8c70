// A moved agent runs as before, from a generated file. So only these few stay copies; docs/moving.md lists them.
import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { IN_LINKED_FOLDER } from '../../catalog/walk.ts';
import { formatOfFolder } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { trackedAmong } from '../../platform/git-files.ts';
import type { ParsedFile } from '../home/parse-file.ts';
import type { SourceState } from '../sync/source-state.ts';
import type { Transaction } from '../transaction.ts';
import type { SurveyedFile } from './survey.ts';

const FORCE = '; --force moves it all the same';

type Rule = (candidate: SurveyedFile) => string | undefined;

/** A file's own place, with links followed in its folders only. */
const placeOf = (path: string): string => join(realOrSelf(dirname(path)), basename(path));
const filesOf = ({ originals, unregistered }: SourceState): ParsedFile[] => [...originals.values(), ...unregistered];

/** Files that are not ours to take, or that could not be put back. */
function ownershipRule({ context }: Transaction): Rule {
  const plugins = realOrSelf(join(context.config, 'plugins'));
  return ({ parsed: { file, format, definition }, source: { upstream, home }, entry }) => {
    if (upstream.namespace || isWithin(file.path, plugins)) return 'it belongs to a plugin';
    const isHosts = format === host.id && (formatOfFolder(file.path) ?? format) === format;
    if (!isHosts || !(upstream.isAgentsFolder || upstream.isImport)) return 'it belongs to another tool';
    if (home.distance > 0) return `it belongs to ${home.context.project}; run this there to move it`;
    if (entry && entry.source !== upstream.id) return 'the registry has it from elsewhere';
    if (upstream.scope !== 'project') return undefined;
    if (upstream.isImport) return "a project's home cannot record where to restore it";
    const privileged = Object.keys(definition.privileged).join(' and ');
    return privileged ? `a project's home is untrusted, so it would lose its ${privileged}` : undefined;
  };
}

/** Files whose removal would break a link, or show in git. `force` lifts the rules that only guard against surprise. */
function fileRule({ sources, context }: Transaction, candidates: SurveyedFile[], force: boolean): Rule {
  const links = sources
    .flatMap(filesOf)
    .map(({ file }) => file.path)
    .filter((path) => fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  const linkTo = new Map(
    links.map((link) => [placeOf(resolve(realOrSelf(dirname(link)), fs.readlinkSync(link))), link]),
  );
  const tracked = trackedAmong(force ? [] : candidates.map(({ parsed }) => parsed.file.path), context.env);
  return ({ parsed: { file } }) => {
    if (file.tied && file.tied !== IN_LINKED_FOLDER) return file.tied;
    const link = linkTo.size > 0 && linkTo.get(placeOf(file.path));
    if (link) return `the link ${link} points at it`;
    if (force) return undefined;
    if (file.tied) return file.tied + FORCE;
    return tracked.has(file.path) ? `git tracks it${FORCE}` : undefined;
  };
}

/** Within one folder, a file that stays takes the name from a generated one. */
function namesakeRule({ sources }: Transaction, moving: SurveyedFile[]): Rule {
  const leaving = new Set(moving.map(({ parsed }) => parsed));
  const stays = (parsed: ParsedFile): boolean => !leaving.has(parsed) && !parsed.definition.clientDrops;
  const staying = new Map(
    sources.map((source) => [source, Map.groupBy(filesOf(source).filter(stays), ({ definition }) => definition.name)]),
  );
  return ({ name, parsed, source }) => {
    const rival = parsed.definition.clientDrops ? undefined : staying.get(source)?.get(name)?.[0];
    return rival && `${rival.file.path} has the same name, and would run in its place`;
  };
}

/** Those of the candidates that may only be copied, each with the reason. */
export function moveObjections(
  transaction: Transaction,
  candidates: SurveyedFile[],
  force: boolean,
): Map<SurveyedFile, string> {
  const objections = new Map<SurveyedFile, string>();
  const open = (): SurveyedFile[] => candidates.filter((candidate) => !objections.has(candidate));
  const apply = (rule: Rule): void => {
    for (const candidate of open()) {
      const reason = rule(candidate);
      if (reason) objections.set(candidate, reason);
    }
  };
  apply(ownershipRule(transaction));
  apply(fileRule(transaction, open(), force));
  apply(namesakeRule(transaction, open()));
  return objections;
}
