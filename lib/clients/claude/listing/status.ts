// What the user is told of the savings inside Claude Code. None of it goes into a request.
import type { IndexedAgent } from '../../../catalog/record.ts';
import { count } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { sum } from '../../../store/resolve/totals.ts';
import type { Hiding } from '../mod/protocol.ts';
import type { Savings } from './savings.ts';

/** The client warns above 15,000 tokens of names and descriptions, at about four bytes to a token. */
const WARNING_BYTES = 60_000;

export const HIDING_NOTES: Record<Hiding, string> = {
  listing: "The mod unlists by rewriting Claude Code's listings",
  policy: "Under your organisation's policy the mod withholds your own agents, and skills stay listed",
  none: 'The mod did not load in the latest conversation, so copied agents and skills stay listed',
};

/** What is unlisted, and what that saves. Undefined when nothing is unlisted. */
export function savingsLine({ by_kind: kinds, net_saving: net }: Savings): string | undefined {
  const unlisted = Object.entries(kinds).flatMap(([kind, { unlisted: n }]) => (n > 0 ? count(n, kind) : []));
  if (unlisted.length === 0) return undefined;
  const saved =
    net.token_estimate > 0 ? `saving about ${count(net.token_estimate, 'token')} a request` : 'too few to save context';
  return `${unlisted.join(' and ')} unlisted, ${saved}.`;
}

/** Tells of agents that stay listed because they are not registered, as in a project that was cloned after the install. */
export function unregisteredNote({ header: { unregistered } }: RegistryIndex): string | undefined {
  if (unregistered.bytes === 0) return undefined;
  const cost = count(unregistered.token_estimate, 'token');
  return `Agents that are not registered take about ${cost} a request here; "agent-registry init" unlists them.`;
}

/** Said where the client will warn of long descriptions, since it counts all that it has loaded. */
export function warningNote(index: RegistryIndex, { hiding, by_kind: kinds }: Savings): string | undefined {
  const loaded = index.agents().filter(({ internal }) => internal.native);
  const withoutTools = ({ internal, tools }: IndexedAgent): number =>
    internal.listingBytes - `-  (Tools: ${tools?.join(', ') ?? 'All tools'})`.length;
  const bytes = sum(loaded, withoutTools) + index.header.unregistered.bytes;
  if (bytes < WARNING_BYTES || hiding === 'none' || kinds.agent.unlisted === 0) return undefined;
  return "Claude Code's warning about agent descriptions, and /context, still count the hidden ones.";
}
