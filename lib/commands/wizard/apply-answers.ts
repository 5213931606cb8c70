import { NO_COST, nativeCost, totalOf } from '../../catalog/entry.ts';
import { hostListing } from '../../clients/host.ts';
import { readLatest } from '../../conversation/measured.ts';
import { findRepeats } from '../../governance/duplicates.ts';
import { describeError } from '../../platform/errors.ts';
import { type TakeReport, type TakeRequest, takeAgents } from '../../store/move/take.ts';
import { agentsOf, assembleFleet } from '../../store/resolve/fleet.ts';
import { settleListing } from '../../store/resolve/listing.ts';
import { resolveSkills } from '../../store/resolve/skills.ts';
import { listingTokens } from '../../store/resolve/totals.ts';
import { editSetting } from '../../store/settings/edit-settings.ts';
import type { Transaction } from '../../store/transaction.ts';

export interface InitRequest extends TakeRequest {
  /** The value to save as the user's `skills` setting. Undefined leaves it as it is. */
  skills?: boolean;
}

export interface SkillCost {
  /** The skills and slash commands, listed or not. */
  count: number;
  listing_tokens: number;
}

export interface InitReport extends TakeReport {
  /** Estimated, for those of the chosen agents that Claude Code lists. */
  listing_tokens: number;
  /** `unlisted` is the user's `skills` setting afterwards, and `changed` says that this run set it. */
  skills: SkillCost & { unlisted: boolean; changed: boolean };
  /** The sets of registered agents, or of skills, that share a name or their content. */
  duplicates: number;
}

export interface Registration {
  report: InitReport;
  /** Each chosen file's part of `listing_tokens`, by its `ref`. */
  tokensByRef: Map<string, number>;
}

/** What the user has said of skills, if anything. */
export const savedSkillsAnswer = ({ homeSettings }: Transaction): boolean | undefined =>
  homeSettings.user?.values.skills;

export function skillCost(transaction: Transaction): SkillCost {
  const skills = agentsOf(resolveSkills(transaction).skills);
  const listed = hostListing.expected(skills, { unregistered: NO_COST }, readLatest(transaction.context)?.skillRoom);
  return { count: skills.length, listing_tokens: totalOf(listed.map(nativeCost)).token_estimate };
}

/** Whether the setting changed. Settings that cannot be edited must not fail the agents' registration. */
function saveSkillsAnswer(transaction: Transaction, answer: boolean | undefined, report: TakeReport): boolean {
  if (answer === undefined || answer === savedSkillsAnswer(transaction)) return false;
  try {
    editSetting(transaction, 'user', ['skills'], answer);
    return true;
  } catch (error) {
    report.warnings.push({ path: 'The "skills" setting was not saved', cause: describeError(error) });
    return false;
  }
}

/** Carries out the answers to `init`. Costs come from the same records as those of `stats`. */
export function applyAnswers(transaction: Transaction, request: InitRequest, onFile?: () => void): Registration {
  const { report, entries } = takeAgents(transaction, request, onFile);
  const changed = saveSkillsAnswer(transaction, request.skills, report);
  const unlisted = (changed ? request.skills : savedSkillsAnswer(transaction)) === true;
  const fleet = assembleFleet(transaction);
  settleListing(fleet);
  const { stored, skills } = fleet;
  const records = new Map(stored.map(({ entry, agent }) => [entry, agent]));
  const chosen = new Map([...entries].map(([{ ref }, entry]) => [ref, records.get(entry) ?? []]));
  return {
    report: {
      ...report,
      listing_tokens: listingTokens([...chosen.values()].flat()),
      skills: { ...skillCost(transaction), unlisted, changed },
      duplicates: findRepeats([...stored, ...skills]).length,
    },
    tokensByRef: new Map([...chosen].map(([ref, agent]) => [ref, listingTokens([agent].flat())])),
  };
}
