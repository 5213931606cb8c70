import { type Figures, savingsLine, unregisteredNote, warningNote } from '../../../conversation/figures.ts';
import type { Context } from '../../../platform/context.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { recordUse } from '../../../store/use/record.ts';

/** A few agents that are left unregistered were probably left so on purpose. */
const MANY_TOKENS = 2000;

/** Records what each request of a conversation saves, and returns the line that tells the user. */
export async function announceSaving(
  index: RegistryIndex,
  context: Context,
  conversation: string,
  figures: Figures,
): Promise<string[]> {
  const tokens = figures.savings.net_saving.token_estimate;
  if (tokens !== 0) await recordUse(context, [{ event: 'saving', conversation, tokens }]);
  const line = index.header.settings.start_line && savingsLine(figures);
  const isWorthTelling = index.header.unregistered.token_estimate >= MANY_TOKENS;
  return line
    ? [[line, isWorthTelling && unregisteredNote(index), warningNote(figures)].filter(Boolean).join(' ')]
    : [];
}
