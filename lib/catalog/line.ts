import { clip, plainLine } from '../platform/text.ts';
import type { Agent } from './record.ts';

/** Less room than this holds no summary worth reading. */
const LEAST_SUMMARY_CHARS = 40;

/** `- <id> (<score>): <summary>` in at most `max` characters. A summary that has to be cut keeps its warning. */
export function fitLine({ id, summary }: Pick<Agent, 'id' | 'summary'>, score: number, max: number): string {
  const head = `- ${plainLine(id)} (${score.toFixed(2)}): `;
  const room = max - head.length;
  if (summary.length <= room) return head + summary;
  // Loaded on demand: its patterns take the prompt hook longer to prepare than ranking takes.
  const { cutKeepingWarnings }: typeof import('./sentences.ts') = require('./sentences.ts');
  return clip(head + cutKeepingWarnings(summary, Math.max(room, LEAST_SUMMARY_CHARS)), max);
}
