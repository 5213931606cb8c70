import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { BUILT_IN_AGENTS } from '../../agent/ids.ts';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { trackedIn } from '../../platform/git-files.ts';
import { claudeSettings } from '../../sources/claude-settings.ts';
import { isToolPath } from '../../sources/tools.ts';
import { IN_LINKED_FOLDER } from '../../sources/walk.ts';
import type { Transaction } from '../transaction.ts';
import type { SurveyedFile } from './survey.ts';

const FORCE = '; --force moves it all the same';

/** A file's own place, with links followed in its folders only. */
const placeOf = (path: string): string => join(realOrSelf(dirname(path)), basename(path));

/** The agents that are links, in any source, by the file that they point at. */
function linksTo({ sources }: Transaction): Map<string, string> {
  const files = sources.flatMap(({ originals, unregistered }) => [...originals.values(), ...unregistered]);
  const links = files
    .map(({ file }) => file.path)
    .filter((path) => fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  return new Map(links.map((link) => [placeOf(resolve(realOrSelf(dirname(link)), fs.readlinkSync(link))), link]));
}

/** Returns a test that says why an agent should only be copied, or nothing if it can be moved. */
export function moveObjections(
  transaction: Transaction,
  force: boolean,
): (candidate: SurveyedFile) => string | undefined {
  const { context } = transaction;
  const links = linksTo(transaction);
  const tracked = new Map<string, Set<string>>();
  const mainAgents = claudeSettings(context).map((settings) => settings.agent);
  const plugins = realOrSelf(join(context.config, 'plugins'));
  return ({ parsed: { file, format, definition }, source: { upstream }, entry }) => {
    const root = upstream.root ?? '';
    if (upstream.namespace || isWithin(file.path, plugins)) return 'it belongs to a plugin';
    if (!(upstream.isAgentsFolder || upstream.isImport) || format !== 'claude' || isToolPath(file.path))
      return 'it belongs to another tool';
    if (upstream.isImport && upstream.scope === 'project') return "a project's home cannot record where to restore it";
    if (entry?.mode === 'move' || (entry && entry.source !== upstream.id)) return 'the registry has it from elsewhere';
    const lost = Object.keys(definition.privileged);
    if (lost.length > 0) return `it would lose its ${lost.join(' and ')}`;
    if (BUILT_IN_AGENTS.includes(definition.name) && upstream.isAgentsFolder)
      return "it replaces one of Claude Code's own agents";
    if (mainAgents.includes(definition.name)) return "it is the main agent in Claude Code's settings";
    if (file.tied && file.tied !== IN_LINKED_FOLDER) return file.tied;
    const link = links.size > 0 && links.get(placeOf(file.path));
    if (link) return `the link ${link} points at it`;
    if (force) return undefined;
    if (file.tied) return file.tied + FORCE;
    if (!tracked.has(root)) tracked.set(root, trackedIn(root, context.env));
    return tracked.get(root)?.has(file.key) ? `git tracks it${FORCE}` : undefined;
  };
}
