import { type Figures, savingsLine, unregisteredNote, warningNote } from '../../../conversation/figures.ts';
import type { Context } from '../../../platform/context.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { recordUse } from '../../../store/use/record.ts';

/** A few agents that are left unregistered were probably left so on purpose. */
const MANY_TOKENS = 2000;

/** What each request of a conversation saves, and the line that tells the user. */
export interface Saving {
  tokens: number;
  lines: string[];
}

export function savingOf(index: RegistryIndex, figures: Figures): Saving {
  const line = index.header.settings.start_line && savingsLine(figures);
  const isWorthTelling = index.header.unregistered.token_estimate >= MANY_TOKENS;
  const parts = [line, isWorthTelling && unregisteredNote(index), warningNote(figures)];
  return { tokens: figures.savings.net_saving.token_estimate, lines: line ? [parts.filter(Boolean).join(' ')] : [] };
}

export async function recordSaving(context: Context, conversation: string, { tokens }: Saving): Promise<void> {
  if (tokens !== 0) await recordUse(context, [{ event: 'saving', conversation, tokens }]);
}
