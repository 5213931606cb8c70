import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { IN_LINKED_FOLDER } from '../../catalog/walk.ts';
import { formatOfFolder } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { Fingerprint } from '../../platform/fingerprint.ts';
import { trackedAmong } from '../../platform/git-files.ts';
import { openFileCache } from '../home/file-cache.ts';
import { type Reference, readReferences } from '../references/files.ts';
import { describeReference, referenceFinder } from '../references/find.ts';
import { knownProjects } from '../state/known-projects.ts';
import type { Transaction } from '../transaction.ts';
import { lostByMoving } from './move-losses.ts';
import type { SurveyedFile } from './survey.ts';

const FORCE = '; --force moves it all the same';

/** Why an agent stays a copy. */
export interface Objection {
  reason: string;
  /** The fields of other files that name it. */
  references: Reference[];
}

type Rule = (candidate: SurveyedFile) => string | undefined;

/** A file's own place, with links followed in its folders only. */
const placeOf = (path: string): string => join(realOrSelf(dirname(path)), basename(path));

/** Files that are not ours to take, or that could not be put back. */
function ownershipRule({ context }: Transaction): Rule {
  const plugins = realOrSelf(join(context.config, 'plugins'));
  return ({ parsed: { file, format }, source: { upstream, home }, entry }) => {
    if (upstream.namespace || isWithin(file.path, plugins)) return 'it belongs to a plugin';
    if (
      !(upstream.isAgentsFolder || upstream.isImport) ||
      format !== host.id ||
      (formatOfFolder(file.path) ?? format) !== format
    )
      return 'it belongs to another tool';
    if (home.distance > 0) return `it belongs to ${home.context.project}; run this there to move it`;
    if (upstream.isImport && upstream.scope === 'project') return "a project's home cannot record where to restore it";
    if (entry?.mode === 'move' || (entry && entry.source !== upstream.id)) return 'the registry has it from elsewhere';
    return undefined;
  };
}

/** Agents that would run differently from the store. */
const behaviourRule: Rule = ({ parsed: { definition, bytes }, source: { upstream } }) => {
  if (host.builtInAgents.includes(definition.name) && upstream.isAgentsFolder)
    return "it replaces one of Claude Code's own agents";
  return lostByMoving(definition, bytes);
};

/** Files whose removal would break a link, or show in git. `force` lifts the rules that only guard against surprise. */
function fileRule({ sources, context }: Transaction, force: boolean, paths: string[]): Rule {
  const links = sources
    .flatMap(({ originals, unregistered }) => [...originals.values(), ...unregistered])
    .map(({ file }) => file.path)
    .filter((path) => fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  const linkTo = new Map(
    links.map((link) => [placeOf(resolve(realOrSelf(dirname(link)), fs.readlinkSync(link))), link]),
  );
  const tracked = trackedAmong(paths, context.env);
  return ({ parsed: { file } }) => {
    if (file.tied && file.tied !== IN_LINKED_FOLDER) return file.tied;
    const link = linkTo.size > 0 && linkTo.get(placeOf(file.path));
    if (link) return `the link ${link} points at it`;
    if (force) return undefined;
    if (file.tied) return file.tied + FORCE;
    return tracked.has(file.path) ? `git tracks it${FORCE}` : undefined;
  };
}

/** Claude Code gives a name to a file that it loads, so one that stays would take the name from one that moves. */
function namesakeRule({ sources }: Transaction, moving: SurveyedFile[]): Rule {
  const leaving = new Set(moving.map(({ parsed }) => parsed));
  const staying = sources
    .filter(({ upstream }) => upstream.isAgentsFolder)
    .flatMap(({ originals, unregistered, home }) =>
      [...originals.values(), ...unregistered]
        .filter((parsed) => !leaving.has(parsed) && !parsed.definition.clientDrops)
        .map(({ file, definition }) => ({ name: definition.name, path: file.path, scope: home.scope })),
    );
  const byName = Map.groupBy(staying, ({ name }) => name);
  return ({ name, parsed, source: { home, upstream } }) => {
    if (!upstream.isAgentsFolder || parsed.definition.clientDrops) return undefined;
    // A project's agent beats the user's whether that one moves or not.
    const rival = byName.get(name)?.find(({ scope }) => scope === 'user' || home.scope === 'project');
    return rival && `${rival.path} has the same name, and would run in its place`;
  };
}

/** Those of the candidates that may only be copied. docs/moving.md lists the rules. */
export function moveObjections(
  transaction: Transaction,
  candidates: SurveyedFile[],
  force: boolean,
): Map<SurveyedFile, Objection> {
  const { context } = transaction;
  const finder = (projects?: (string | undefined)[]) =>
    referenceFinder(
      readReferences({ context, fingerprint: new Fingerprint(), files: openFileCache(context) }, projects),
    );
  // The user's agents are loaded in every project, so any project that we know of may name them.
  const [here, anywhere] = [finder(), finder([context.project, ...knownProjects(context)])];
  const [ownership, files] = [
    ownershipRule(transaction),
    fileRule(
      transaction,
      force,
      candidates.map(({ parsed }) => parsed.file.path),
    ),
  ];
  const objections = new Map<SurveyedFile, Objection>();
  for (const candidate of candidates) {
    const { upstream, home } = candidate.source;
    const references = upstream.isAgentsFolder ? (home.scope === 'user' ? anywhere : here)(candidate.name) : [];
    const reason =
      ownership(candidate) ?? behaviourRule(candidate) ?? references.map(describeReference)[0] ?? files(candidate);
    if (reason) objections.set(candidate, { reason, references });
  }
  const moving = candidates.filter((candidate) => !objections.has(candidate));
  const namesake = namesakeRule(transaction, moving);
  for (const candidate of moving) {
    const reason = namesake(candidate);
    if (reason) objections.set(candidate, { reason, references: [] });
  }
  return objections;
}
