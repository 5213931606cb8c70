// Claude Code's transcripts, `<config>/projects/<folder>/<conversation>.jsonl`, and its own count of skills' uses.

import { basename, dirname, join } from 'node:path';
import type { Kind } from '../../catalog/record.ts';
import type { Context } from '../../platform/context.ts';
import { asObject } from '../../platform/json.ts';
import { type ClientTotal, type History, type HistoryEntry, type Transcript, transcriptsBelow } from '../history.ts';
import { claudeState } from './places/settings.ts';

type Row = Record<string, unknown>;

/** The tools that run something, and the input that names it. `Task` is the Agent tool's earlier name. */
const CALLS = new Map<unknown, [Kind, string]>([
  ['Skill', ['skill', 'skill']],
  ['Agent', ['agent', 'subagent_type']],
  ['Task', ['agent', 'subagent_type']],
]);

/** A typed or preloaded skill. The client's own commands, such as /clear, put their name first. */
const TYPED_SKILL = /^<command-message>[^<]*<\/command-message>\s*<command-name>\/?([^<\n]+)<\/command-name>/;

/** A row's `cwd` follows Claude's `cd`. The transcript lies in a folder that is named after where it began. */
function startFolder(cwd: string, path: string): string {
  const parts = path.split(/[\\/]/);
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (parts.includes(folder.replace(/[^a-zA-Z0-9]/g, '-'))) return folder;
  }
  return cwd;
}

function blocksOf(row: Row): Row[] {
  const { content } = asObject(row.message);
  return Array.isArray(content) ? content.map(asObject) : [{ type: 'text', text: content }];
}

/** An agent that our mod registers is called with the plugin's prefix, and a skill may be called with a slash. */
function plainName(name: string): string {
  return name.trim().replace(/^(\/|agent-registry:)/, '');
}

/**
 * The file beside a subagent's transcript. It has the agent's exact name, where a call may have a loose one, and it
 * alone shows a run that a workflow or a forked skill started.
 */
function subagentEntries(row: Row, { path, modified: at }: Transcript): HistoryEntry[] {
  // Earlier clients write neither field, so their file cannot be told from the call, which is counted already.
  if (typeof row.agentType !== 'string' || !(row.toolUseId || row.requestShape)) return [];
  const id = String(row.toolUseId ?? basename(path));
  const conversation = basename(path.replace(/[\\/]subagents[\\/].*/, ''));
  const name = plainName(row.agentType);
  const used: HistoryEntry = { event: 'used', id, kind: 'agent', name, hasRun: true, at, conversation };
  // Our mod registers an agent under a name of its own making, so there the call has the better one.
  const uses = row.toolUseId && name !== row.agentType ? [] : [used];
  return row.finished ? [...uses, { event: 'ended', id, at }] : uses;
}

function entriesIn(row: Row, transcript: Transcript): HistoryEntry[] {
  if (transcript.path.endsWith('.meta.json')) return subagentEntries(row, transcript);
  const moment = {
    at: Date.parse(String(row.timestamp)) || transcript.modified,
    // A fork's copy of a row names the conversation that it came from.
    conversation: String(row.requestSessionId ?? row.sessionId ?? basename(transcript.path, '.jsonl')),
    folder: typeof row.cwd === 'string' ? startFolder(row.cwd, transcript.path) : undefined,
  };
  const used = (id: unknown, kind: Kind, name: unknown): HistoryEntry[] =>
    typeof name === 'string'
      ? [{ event: 'used', id: String(id ?? `${moment.at} ${name}`), kind, name: plainName(name), ...moment }]
      : [];

  if (row.type === 'api-request-shape') {
    // A request with no tools is the client's own housekeeping.
    const isMain =
      !/[\\/]subagents[\\/]/.test(transcript.path) && Object.keys(asObject(row.shape).tools ?? []).length > 0;
    const bytes = Buffer.byteLength(JSON.stringify(row.shape ?? ''));
    return isMain ? [{ event: 'base', bytes, conversation: moment.conversation }] : [];
  }
  if (row.type === 'agent-setting')
    return used(`${moment.conversation} ${row.agentSetting}`, 'agent', row.agentSetting);
  if (row.type === 'user') {
    return blocksOf(row).flatMap((block): HistoryEntry[] => {
      if (block.type === 'text') return used(row.uuid, 'skill', TYPED_SKILL.exec(String(block.text))?.[1]);
      return block.is_error ? [{ event: 'failed', id: String(block.tool_use_id) }] : [];
    });
  }
  if (row.type !== 'assistant') return [];
  const calls = blocksOf(row).flatMap(({ type, id, name, input }) => {
    const [kind, field] = (type === 'tool_use' && CALLS.get(name)) || [];
    return kind && field ? used(id, kind, asObject(input)[field]) : [];
  });
  const { id, model } = asObject(row.message);
  const isRequest = !row.isSidechain && model !== '<synthetic>';
  return isRequest ? [{ event: 'request', id: String(id), ...moment }, ...calls] : calls;
}

function totals(context: Context): ClientTotal[] {
  const { skillUsage } = claudeState(context);
  return Object.entries(asObject(skillUsage)).flatMap(([name, usage]) => {
    const [uses, lastUsed] = [Number(asObject(usage).usageCount), Number(asObject(usage).lastUsedAt) || undefined];
    return uses > 0 ? { kind: 'skill', name, uses, lastUsed } : [];
  });
}

export const claudeHistory: History = {
  transcripts: ({ config }) => transcriptsBelow(join(config, 'projects'), /\.(jsonl|meta\.json)$/),
  marks: [
    '"assistant"',
    '<command-message>',
    '"is_error":true',
    '"agentType"',
    '"agent-setting"',
    '"api-request-shape"',
  ],
  entriesIn,
  totals,
};
