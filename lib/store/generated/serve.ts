// The client runs an agent that it has no file for from a generated one, so that it needs nothing of ours at run time.
import { existsSync } from 'node:fs';
import type { Listed } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import { describeError } from '../../platform/errors.ts';
import { someOf } from '../../platform/text.ts';
import type { Home } from '../home/home.ts';
import { removeEarlierPins } from '../migrations/pins.ts';
import { TooMuchWork, type Transaction } from '../transaction.ts';
import { keepEdit } from './edits.ts';
import { changeGenerated, type GeneratedFile, generatedFolder, ignoresItself, readGenerated } from './folder.ts';
import { type PlannedFile, textOf } from './plan.ts';

/** A worktree with no agents folder gets its main checkout's agents, which making that folder would take away. */
function wouldHideMainCheckout({ context, boundary }: Home): boolean {
  return (
    Boolean(boundary && host.mainCheckout(boundary, context)) && !existsSync(host.agentsFolder(context, 'project'))
  );
}

function* rendered(plans: PlannedFile[]): Iterable<{ name: string; recipe: string; text: string }> {
  for (const planned of plans) yield { name: planned.name, recipe: planned.recipe, text: textOf(planned) };
}

function remedyFor(planned: PlannedFile | undefined, mayWrite: boolean): string {
  if (!planned) return 'Move it up one folder';
  const { agent, entry } = planned.member;
  if (!mayWrite && entry.mode !== 'copy') return `"agent-registry rebuild" carries the change over to ${agent.path}`;
  return `Make the change in ${agent.path}, and delete this file`;
}

/** Returns the recipes of the files that are in use afterwards. */
function update(home: Home, plans: PlannedFile[], transaction: Transaction): string[] {
  const mayWrite = transaction.mayWrite(home) && !home.team?.isElsewhere && !wouldHideMainCheckout(home);
  if (mayWrite) removeEarlierPins(home, transaction);
  const present = new Map(readGenerated(home, transaction).map((file) => [file.name, file]));
  const wanted = new Map(plans.map((planned) => [planned.name, planned]));
  const inUse: string[] = [];
  const outdated: GeneratedFile[] = [];
  for (const file of present.values()) {
    const planned = wanted.get(file.name);
    // A file with no seal is not ours, and an edited one stays for as long as its agent does.
    if (file.isEdited && (planned || !file.recipe)) {
      transaction.warnings.push(
        `${file.path} was written by hand, so it is not updated. ${remedyFor(planned, mayWrite)}.`,
      );
      inUse.push(planned?.recipe ?? '');
    } else if (file.recipe === planned?.recipe || home.distance > 0) inUse.push(file.recipe ?? '');
    else outdated.push(file);
  }
  if (!mayWrite) {
    if (home.team && outdated.length > 0) {
      const paths = someOf(
        outdated.map(({ path }) => path),
        1,
      );
      transaction.warnings.push(
        `The project's agents have changed since ${paths} was generated. "agent-registry rebuild" updates that.`,
      );
    }
    // A run that cannot write the user's files answers as the next one will that can.
    return home.team ? inUse : plans.map(({ recipe }) => recipe);
  }

  const replaced = new Set(outdated.map(({ name }) => name));
  const additions = plans.filter(({ name }) => !present.has(name) || replaced.has(name));
  const removals = outdated.filter(({ name }) => !wanted.has(name));
  transaction.willProcess(additions.length);
  for (const file of outdated) file.content.verify();
  for (const file of removals.filter(({ isEdited }) => isEdited)) {
    const kept = home.local('archive', keepEdit(file, home));
    transaction.commitLocally(home);
    transaction.notices.push(`${file.path} is no longer needed. It was edited, so it is kept as ${kept}.`);
  }
  // A run that was cut short can leave the folder empty, and a user can delete its `.gitignore`.
  const isUntidy = present.size > 0 ? !ignoresItself(home) : existsSync(generatedFolder(home));
  if (additions.length + removals.length > 0 || isUntidy)
    changeGenerated(home, transaction, rendered(additions), removals);
  return [...inUse, ...additions.map(({ recipe }) => recipe)];
}

/** Brings the generated files in line, where the transaction may write. Returns how each agent is listed, by uid. */
export function serve(plans: Map<Home, PlannedFile[]>, transaction: Transaction): Map<string, Listed> {
  // A worktree's agent can run from the same file in its main checkout, so the recipes of all folders count.
  const inUse = new Set(
    [...plans].flatMap(([home, planned]) => {
      try {
        return update(home, planned, transaction);
      } catch (error) {
        if (error instanceof TooMuchWork) throw error;
        if (planned.length > 0)
          transaction.warnings.push(`Agent files could not be generated: ${describeError(error)}`);
        return [];
      }
    }),
  );
  return new Map(
    [...plans.values()]
      .flat()
      .filter(({ recipe }) => inUse.has(recipe))
      .map(({ member: { agent }, options }) => [agent.internal.uid, { name: options.name }]),
  );
}
