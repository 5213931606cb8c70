import fs from 'node:fs';
import { join } from 'node:path';
import { converse } from '../../test/support/client.ts';
import type { ApiRequest } from '../../test/support/mock-api.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { AGENTS, type Home } from './homes.ts';

/** What Claude is told in one set-up, taken from the real client's requests. */
export interface Told {
  tools: { name: string; description: string }[];
  /** The listings of agents and skills, and whatever else the set-up adds to every conversation. */
  listings: string;
  /** What the home adds to a request that gets no suggestion. */
  bytes: number;
  /** `added` came with this prompt alone. */
  turns: { prompt: string; added: string }[];
}

const PLAIN_PROMPT = 'ok';
const LISTINGS = /^Available agent types.*?(?=\s*^Today's date)/ms;
const UNREAD_USE = '~/.claude/agent-registry/state/v1/use/inbox';

/** The first request for a plain prompt, and then for each of these. Each starts a conversation of its own. */
async function requestsFor(sandbox: Sandbox, prompts: string[]): Promise<[ApiRequest, ...ApiRequest[]]> {
  const requests: ApiRequest[] = [];
  await converse(
    sandbox,
    async (say) => {
      await say(PLAIN_PROMPT);
      for (const prompt of [PLAIN_PROMPT, ...prompts]) {
        // The mock takes no suggestion, and later turns must not learn from that.
        fs.rmSync(sandbox.at(UNREAD_USE), { recursive: true, force: true });
        await say('/clear');
        const request = (await say(prompt)).find(({ tools }) => tools.length > 0);
        if (!request) throw new Error(`The client made no request for "${prompt}"`);
        // Without the scratch folder's name, the same set-up gives the same pack.
        requests.push({ ...request, text: request.text.replaceAll(sandbox.root, '') });
      }
    },
    { timeout: 900_000 },
  );
  return requests as [ApiRequest, ...ApiRequest[]];
}

function linesBeyond(text: string, known: string): string {
  const lines = new Set(known.split('\n'));
  return text
    .split('\n')
    .filter((line) => !lines.has(line))
    .join('\n');
}

/** `empty` is the request of a client with no agents or skills, which shows what is the client's own. */
function toldIn(plain: ApiRequest, empty: ApiRequest): Omit<Told, 'turns'> {
  const listings = LISTINGS.exec(plain.text)?.[0];
  if (!listings) throw new Error('The request has no listing of agents: the client may have changed its wording');
  const tools: Told['tools'] = JSON.parse(plain.raw).tools;
  return {
    tools: tools.filter(({ name }) => ['Agent', 'Skill'].includes(name) || !empty.tools.includes(name)),
    listings: `${listings}\n\n${linesBeyond(plain.text, `${empty.text}\n${listings}`)}`.trim(),
    bytes: plain.bytes - empty.bytes,
  };
}

function addedTo(prompt: string, request: ApiRequest, plain: ApiRequest): string {
  const lost = linesBeyond(plain.text, `${request.text}\n${PLAIN_PROMPT}`);
  if (lost) throw new Error(`The listings changed between conversations, and lost: ${lost.slice(0, 200)}`);
  return linesBeyond(request.text, `${plain.text}\n${prompt}\n${prompt.trim()}`);
}

/** Sets the home up in a scratch HOME, and runs the client before and after a default install. */
export async function record(data: string, home: Home): Promise<{ native: Told; ours: Told }> {
  const sandbox = new Sandbox();
  const prompts = home.turns.map(({ prompt }) => prompt);
  try {
    const [empty] = await requestsFor(sandbox, []);
    fs.cpSync(join(data, AGENTS), sandbox.at('~/.claude/agents'), { recursive: true });
    for (const [name, file] of home.skills) sandbox.write(`~/.claude/skills/${name}/SKILL.md`, fs.readFileSync(file));
    const [native] = await requestsFor(sandbox, []);
    await sandbox.install('--yes');
    const [plain, ...requests] = await requestsFor(sandbox, prompts);
    const turns = prompts.map((prompt, at) => ({ prompt, added: addedTo(prompt, requests[at] as ApiRequest, plain) }));
    return {
      native: { ...toldIn(native, empty), turns: prompts.map((prompt) => ({ prompt, added: '' })) },
      ours: { ...toldIn(plain, empty), turns },
    };
  } finally {
    sandbox.dispose();
  }
}
