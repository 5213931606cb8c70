import fs from 'node:fs';
import { dirname } from 'node:path';
import type { Sandbox } from './sandbox.ts';

export const DAY = 86_400_000;

/** Writes rows in the form of Claude Code's transcripts. `test/client/history.test.ts` holds that form to the client. */
export function transcript(w: Sandbox, { id = String(crypto.randomUUID()), cwd = w.project, daysAgo = 0 } = {}) {
  const path = w.at(`~/.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, '-')}/${id}.jsonl`);
  fs.mkdirSync(dirname(path), { recursive: true });
  let time = Date.now() - daysAgo * DAY;
  const row = (type: string, content: unknown, more = {}) => {
    time += 1000;
    const message = { id: `msg_${crypto.randomUUID()}`, role: type, content };
    const common = { uuid: crypto.randomUUID(), timestamp: new Date(time).toISOString(), cwd, sessionId: id };
    fs.appendFileSync(path, `${JSON.stringify({ type, message, ...common, ...more })}\n`);
    return writer;
  };
  const call = (name: string, input: object, more?: object) =>
    row('assistant', [{ type: 'tool_use', id: crypto.randomUUID(), name, input }], more);
  const writer = {
    id,
    path,
    row,
    reply: () => row('assistant', [{ type: 'text', text: 'done' }]),
    skill: (skill: string, more?: object) => call('Skill', { skill }, more),
    agent: (type: string, more?: object) => call('Agent', { subagent_type: type, prompt: 'A SECRET TASK' }, more),
  };
  return writer;
}
