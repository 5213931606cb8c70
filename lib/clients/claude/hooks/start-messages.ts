// What the user is told at the start of a conversation. Claude sees none of it.
import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import { readObject } from '../../../platform/json.ts';
import { homeDir, statePath } from '../../../platform/paths.ts';
import { count } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import type { Plan } from '../listing/plan.ts';
import { estimateSavings, skillListingCost } from '../listing/savings.ts';
import { savingsLine, unregisteredNote, warningNote } from '../listing/status.ts';
import type { Hiding } from '../mod/protocol.ts';

/** A few agents that are left unregistered were probably left so on purpose. */
const MANY_TOKENS = 2000;

export function startLine(index: RegistryIndex, context: Context, hiding: Hiding, plan?: Plan): string[] {
  if (!index.header.settings.start_line) return [];
  const savings = estimateSavings(index, context, { hiding, plan });
  const line = savingsLine(savings);
  if (!line) return [];
  const isWorthTelling = index.header.unregistered.token_estimate >= MANY_TOKENS;
  return [[line, isWorthTelling && unregisteredNote(index), warningNote(index, savings)].filter(Boolean).join(' ')];
}

/** Tells a user who was never asked, once, that skills can be unlisted too. */
export function offerSkills(index: RegistryIndex, context: Context): string[] {
  const told = statePath(context, 'told-of-skills');
  if (index.header.settings.skills || index.count('skill') === 0 || fs.existsSync(told)) return [];
  fs.writeFileSync(told, '');
  if (readObject(join(homeDir(context), 'settings.json')).skills !== undefined) return [];
  const tokens = skillListingCost(index.agents('skill')).token_estimate;
  return [
    `It can unlist and suggest skills too. Listing your ${count(index.count('skill'), 'skill')} takes about ${count(tokens, 'token')} a request. To agree, run: agent-registry config set skills true`,
  ];
}
