// The differential suite. Each scenario runs on the real client three times: with no Agent Registry, with its agents
// copied, and with them moved. All three must behave alike, but for the descriptions that are no longer sent.
import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { ANY_POLICY, canHaveManagedSettings } from '../../support/managed.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { useWorlds } from '../../support/world.ts';
import { differences } from './differences.ts';
import { type Mode, type Played, play } from './play.ts';
import type { Name, Scenario } from './scenario.ts';
import { CALLS } from './scenarios/calls.ts';
import { EXTENSIONS } from './scenarios/extensions.ts';
import { FIELDS } from './scenarios/fields.ts';
import { LIFETIME } from './scenarios/lifetime.ts';
import { MANAGED } from './scenarios/managed.ts';
import { PLUGINS } from './scenarios/plugins.ts';
import { REFERENCES } from './scenarios/references.ts';
import { REFUSALS } from './scenarios/refusals.ts';
import { SCOPES } from './scenarios/scopes.ts';
import { SKILLS } from './scenarios/skills.ts';

const world = useWorlds();
const installed = new Sandbox();
beforeAll(() => installed.install(), 240_000);
afterAll(() => installed.dispose());

const themes = { CALLS, FIELDS, REFERENCES, SCOPES, REFUSALS, LIFETIME, PLUGINS, EXTENSIONS, SKILLS };
const repeated = Object.values(themes)
  .flat()
  .filter(({ alsoManaged }) => alsoManaged)
  .map((scenario) => ({ ...scenario, ...Object(scenario.alsoManaged), managed: ANY_POLICY }));

/** Where a run with Agent Registry falls short of the scenario. */
function shortcomings(mode: Mode, played: Played, native: Played, scenario: Scenario): string[] {
  const { staysListed = [], mayStayListed = [], neverNamed = [], offers = {} } = scenario;
  const named = native.behaviour.named.filter((name) => !neverNamed.includes(name as Name));
  const listed = played.listed.filter((label) => !mayStayListed.includes(label));
  return [
    ...differences(mode, played.behaviour, { ...native.behaviour, named }),
    ...differences(`${mode}.listed`, listed, staysListed),
    ...differences(`${mode}.suggested`, played.suggested, offers),
    ...differences(`${mode}.found`, played.found, offers).map((line) => `${line}: ${played.answers.join(' | ')}`),
  ];
}

async function compare(scenario: Scenario): Promise<void> {
  const modes = ['native', 'copy', 'move'] as const;
  const [native, copy, move] = await Promise.all(modes.map((mode) => play(scenario, mode, world(), installed)));
  expect(native.behaviour).toMatchObject(scenario.native);
  // The check that descriptions are gone means something only if the client alone sends them.
  if (native.behaviour.named.length > 0 && !scenario.prompt) expect(native.listed).not.toBeEmpty();
  expect([copy.moved, move.moved > 0]).toEqual([0, !scenario.nothingMoves]);

  const ofMove = shortcomings('move', move, native, scenario);
  expect([...shortcomings('copy', copy, native, scenario), ...(scenario.moveDiffers ? [] : ofMove)]).toEqual([]);
  if (scenario.moveDiffers) {
    expect(move.behaviour).not.toEqual(native.behaviour);
    expect(move.behaviour).toMatchObject(scenario.moveDiffers[1]);
  }
}

function testAll(scenarios: Scenario[]): void {
  for (const scenario of scenarios) test(scenario.name, () => compare(scenario));
}

for (const [theme, scenarios] of Object.entries(themes)) describe(theme.toLowerCase(), () => testAll(scenarios));

describe.skipIf(!(await canHaveManagedSettings()))('managed settings', () => testAll([...MANAGED, ...repeated]));
