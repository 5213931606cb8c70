import type { SurveyScope } from '../../store/move/survey.ts';
import type { TakeRequest } from '../../store/move/take.ts';
import type { Update } from '../../store/team/publish.ts';
import type { Transaction } from '../../store/transaction.ts';

/** What the flags have already answered. */
export interface Answers extends SurveyScope {
  select?: (transaction: Transaction) => TakeRequest['selection'];
  move?: boolean;
  force: boolean;
  /** The value for the user's `skills` setting, given what they answered on an earlier run. */
  skills(saved: boolean | undefined): boolean | undefined;
}

/** An import into the user's home is no reason to touch the project. */
export function projectUpdate({ project, from }: Pick<Answers, 'project' | 'from'>): Update | undefined {
  return project || from === undefined ? 'or-create' : undefined;
}
