// People and models edit the file that the client shows them, which may be a generated one. No such edit is lost.
import { hostFiles } from '../../clients/clients.ts';
import { host } from '../../clients/host.ts';
import { contentOf } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { assembleFleet, namedAlone } from '../resolve/fleet.ts';
import type { Transaction } from '../transaction.ts';
import { changeGenerated, type GeneratedFile, readGenerated } from './folder.ts';
import { type PlannedFile, planForProject, planForUser, textOf } from './plan.ts';

/** Where an edited file's bytes lie below the archive. */
export const keepEdit = (file: GeneratedFile, home: Home): string => home.keep(`generated/${file.name}`, file.content);

/** The agent's own file with the edit made in it. Undefined if the home does not hold it, or it has changed too. */
function withEdit(file: GeneratedFile, planned: PlannedFile): Uint8Array | undefined {
  const { entry, content } = planned.member;
  if (entry.mode === 'copy' || entry.format !== host.id || file.recipe !== planned.recipe) return undefined;
  const text = hostFiles.carryEdit(content.bytes, textOf(planned), file.content.bytes);
  return text === undefined ? undefined : Buffer.from(text);
}

function editedFiles(home: Home, transaction: Transaction): GeneratedFile[] {
  try {
    return readGenerated(home, transaction).filter(({ isEdited }) => isEdited);
  } catch {
    // Building the index meets the same fault, and reports it.
    return [];
  }
}

/** Archives each edited file, and carries the edit over to the agent's own file where it can. */
export function takeEdits(home: Home, transaction: Transaction): void {
  const edited = transaction.dryRun ? [] : editedFiles(home, transaction);
  if (edited.length === 0) return;
  for (const file of edited) keepEdit(file, home);
  transaction.commitLocally(home);
  if (!transaction.mayWrite(home) || home.distance > 0) return;

  const stored = assembleFleet(transaction).stored.filter((member) => member.home === home);
  const plans = home.team
    ? planForProject(stored, transaction)
    : planForUser(namedAlone(home, transaction), transaction);
  const carried = edited.flatMap((file) => {
    const planned = plans.find(({ name }) => name === file.name);
    const bytes = planned && withEdit(file, planned);
    if (!planned || !bytes) return [];
    const { entry, content } = planned.member;
    home.keep(entry.path, content);
    home.put(entry, contentOf(bytes, content.permissions));
    transaction.notices.push(`The edit to the generated file ${file.path} is now in ${home.fileOf(entry)}.`);
    return { name: file.name, recipe: 'outdated', text: textOf(planned) };
  });
  transaction.commit();
  // The edits are safe now, so these files may be replaced like any other.
  if (carried.length > 0) changeGenerated(home, transaction, carried, []);
}
