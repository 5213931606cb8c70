import { memoryIndex } from '../../lib/search/build/memory-index.ts';
import { DEFAULT_SUGGESTIONS, DEFAULT_THRESHOLD } from '../../lib/search/defaults.ts';
import { Ranking } from '../../lib/search/query/rank.ts';
import { suggest } from '../../lib/search/suggest.ts';
import { plainRecord } from '../../scripts/train/registries.ts';

export const DEFAULTS = { threshold: DEFAULT_THRESHOLD, suggestions: DEFAULT_SUGGESTIONS, now: new Date('2026-01-01') };

export const agent = (name, description, body = '', examples = '') => ({ name, description, examples, body });

/** An agent's `record` has fields to lay over its plain record. */
export function registry(agents) {
  const index = memoryIndex(
    agents,
    agents.map((one) => ({ ...plainRecord(one), ...one.record })),
  );
  const rank = (prompt, options) => new Ranking(index, prompt).hits(options);
  const suggested = (prompt, situation) => suggest(index, prompt, { ...DEFAULTS, situation });
  return {
    index,
    suggested,
    rank,
    search: (prompt) => rank(prompt).map(({ doc }) => agents[doc].name),
    hook: (prompt) => suggested(prompt).map(({ doc }) => agents[doc].name),
    hookIn: (prompt, situation) => suggested(prompt, situation).map(({ doc }) => agents[doc].name),
  };
}

/** Agents and prompts written for these tests. The model is not trained on them. */
export const AGENTS = [
  agent('terraform-engineer', 'Infrastructure as code with Terraform: modules, remote state, drift.', 'Plan first.'),
  agent('kubernetes-operator', 'Runs Kubernetes clusters: manifests, Helm, autoscaling.', 'Check the events.'),
  agent('postgres-tuner', 'Tunes PostgreSQL queries, indexes and vacuum settings.', 'Read the query plan.'),
  agent('security-auditor', 'Audits code for security vulnerabilities and leaked secrets.', 'Think as an attacker.'),
  agent('code-reviewer', 'Reviews changes for correctness and maintainability.', 'Read the whole diff.'),
  agent('debugger', 'Finds the root cause of crashes and wrong behaviour.', 'Reproduce the fault.'),
  agent('test-author', 'Writes unit and integration tests.', 'Cover the edge cases.'),
  agent('docs-editor', 'Writes documentation, guides and READMEs.', 'Be brief.'),
  agent('react-builder', 'Builds React components and hooks.', 'Keep state local.'),
  agent('golang-pro', 'Writes idiomatic Go: goroutines, channels, modules.', 'Handle every error.'),
  agent('sommelier', 'Pairs wine with food and manages a cellar.', 'Ask about the dish.'),
  agent('subtitle-maker', 'Times and translates subtitles for video.', 'Two lines at most.'),
];

export const TASKS = [
  ['Split our Terraform into reusable modules with remote state locking', 'terraform-engineer'],
  ['terraform says there is drift in staging', 'terraform-engineer'],
  ['add autoscaling to the k8s manifests', 'kubernetes-operator'],
  ['package this service as a Helm chart', 'kubernetes-operator'],
  ['which indexes does this postgres table need', 'postgres-tuner'],
  ['vacuum never finishes on our PostgreSQL database', 'postgres-tuner'],
  ['review my login code for security holes', 'security-auditor'],
  ['could an attacker exploit this upload form with xss', 'security-auditor'],
  ['please review these changes', 'code-reviewer'],
  ['the page is blank after login', 'debugger'],
  ['the importer crashes on empty files', 'debugger'],
  ['write unit tests for the scheduler', 'test-author'],
  ['the README needs an installation guide', 'docs-editor'],
  ['build a date picker component in React', 'react-builder'],
  ['port this crawler to Go with goroutines', 'golang-pro'],
  ['which wine goes with grilled salmon', 'sommelier'],
  ['translate the subtitles of this video into Polish', 'subtitle-maker'],
];

export const CHATTER = [
  'yes please go ahead and do that',
  'yes, go ahead',
  'that failed, try again',
  'commit and push',
  'go',
  "let's go with the second one",
  'thanks, that is all for today',
  'rename it and run the tests',
  'what did you change in that file?',
  'no, put the code back as it was',
  'I spoke to the others and we are happy with it, so finish the remaining steps and tell me when you are done',
];
