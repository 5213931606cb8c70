import { EventEmitter, on } from 'node:events';
import fs from 'node:fs';
import type { SourceEvent } from './agent-source.ts';
import type { AgentRecord } from './records.ts';

/** An agent as it was last reported. `content` is its hash. */
export type Snapshot = Map<string, { record: AgentRecord; content: string }>;

/** Editors save in several steps. */
const SETTLE_MS = 60;

/** What happened between two snapshots. */
export function eventsBetween(before: Snapshot, after: Snapshot): SourceEvent[] {
  const substance = ({ record, content }: { record: AgentRecord; content: string }): string =>
    JSON.stringify({ ...record, state: content });
  const events: SourceEvent[] = [];
  for (const [agentId, now] of after) {
    const old = before.get(agentId);
    if (!old || substance(old) !== substance(now)) events.push({ type: 'agent-upserted', agent: now.record });
    if (old && old.record.state !== now.record.state)
      events.push({ type: 'agent-status', agentId, state: now.record.state });
  }
  for (const agentId of before.keys()) if (!after.has(agentId)) events.push({ type: 'agent-archived', agentId });
  return events;
}

/** Hands each event to every open iteration. */
export class EventFeed {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  emit(event: SourceEvent): void {
    this.emitter.emit('event', event);
  }

  end(): void {
    this.emitter.emit('end');
  }

  /** Listens from this call on, not from the first step of the loop. */
  subscribe(): AsyncIterable<SourceEvent> {
    const events = on(this.emitter, 'event', { close: ['end'] });
    return (async function* () {
      for await (const [event] of events) yield event as SourceEvent;
    })();
  }
}

/** Calls back soon after anything below a folder changes. Returns how to stop, or nothing if it cannot be watched. */
export function watchFolder(root: string, onChange: () => void): (() => void) | undefined {
  let timer: Timer | undefined;
  const changed = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS);
  };
  try {
    const watcher = fs.watch(root, { recursive: true }, changed).on('error', changed);
    return () => {
      clearTimeout(timer);
      watcher.close();
    };
  } catch {
    return undefined;
  }
}
