// The part that all plugins share. It runs inside the client, in Node or in the client's own Bun.
import { execFile } from 'node:child_process';
import { type Ask, type PluginTurn, PROTOCOL_VERSION } from './protocol.ts';

/** The installer writes this at the top of the plugin's file. */
declare const AGENT_REGISTRY_COMMAND: [string, ...string[]];

const LONGEST_WAIT_MS = 4000;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const NO_ANSWER = 'Agent Registry did not answer, so every description is listed. Run "agent-registry doctor".';
export const NO_SEARCH = 'The search did not answer. The descriptions return with the next prompt.';

let hasWarned = false;

function run(input: string): Promise<string> {
  const [program, ...args] = AGENT_REGISTRY_COMMAND;
  const limits = { timeout: LONGEST_WAIT_MS, killSignal: 'SIGKILL', maxBuffer: MAX_ANSWER_BYTES } as const;
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(program, args, { ...limits, windowsHide: true }, (error, out) =>
      error ? reject(error) : resolve(out),
    );
    stdin?.on('error', reject).end(input);
  });
}

/** Asking never throws. The user is told of the first failure. */
export function asker(cwd: string, warn: (message: string) => void): Ask {
  return async (question, input) => {
    try {
      return JSON.parse(await run(JSON.stringify({ ...input, version: PROTOCOL_VERSION, question, cwd }))).answer;
    } catch {
      if (question !== 'prompt' || hasWarned) return undefined;
      hasWarned = true;
      warn(NO_ANSWER);
    }
  };
}

/** What the ranker is told of a conversation. It is kept in the client's memory only. */
export class Seen {
  readonly files: string[] = [];
  readonly loaded: string[] = [];
  private readonly prompts: string[] = [];

  turn(prompt: string): PluginTurn {
    const turn = { prompt, previous: this.prompts.slice(-2), files: this.files.slice(-8), loaded: this.loaded };
    this.prompts.push(prompt);
    return turn;
  }
}

/** A skill's entry, in the form that the Agent Skills standard recommends. The fields come escaped. */
export const standardEntry = (name: string, description: string, location: string): string =>
  `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${location}</location>\n  </skill>`;

export const skillBlock = (entries: string[]): string =>
  ['<available_skills>', ...entries, '</available_skills>'].join('\n');
