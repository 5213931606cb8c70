#!/usr/bin/env node
// The CLI as npm links it. It is for Node, which npm's users have, and which loads nothing from the caller's folder.
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BUN_VERSION, findBun, handOver } from '../lib/platform/find-bun.js';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const bun = findBun(process.env, root);
if (bun) handOver(bun, root, ['bin/cli.js', ...process.argv.slice(2)], { AGENT_REGISTRY_CWD: process.cwd() });
console.error(`Agent Registry needs Bun ${BUN_VERSION} or later. Run agent-registry-install, which fetches it.`);
process.exit(1);
