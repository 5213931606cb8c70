// The differential suite. Each scenario runs on the real client three times: with no Agent Registry, with its agents
// copied, and with them moved. All three must behave alike, but for the descriptions that are no longer sent.
import { describe, expect, test } from 'bun:test';
import { ANY_POLICY, canHaveManagedSettings } from '../../support/managed.ts';
import { useInstall } from '../../support/product.ts';
import { useWorlds } from '../../support/world.ts';
import { differences } from './differences.ts';
import { type Mode, type Played, play } from './play.ts';
import type { Scenario } from './scenario.ts';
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
const install = useInstall();

const themes = { CALLS, FIELDS, REFERENCES, SCOPES, REFUSALS, LIFETIME, PLUGINS, EXTENSIONS, SKILLS };
const repeated = Object.values(themes)
  .flat()
  .filter(({ alsoManaged }) => alsoManaged)
  .map((scenario) => ({ ...scenario, ...Object(scenario.alsoManaged), managed: ANY_POLICY }));

/** Where the model can search, the descriptions are gone. Where it cannot, it has all that the client alone sends. */
function listingFaults(mode: Mode, played: Played, native: Played, scenario: Scenario): string[] {
  const { staysListed = [], mayStayListed = [], unhidden } = scenario;
  const faults = played.listed.flatMap(({ canSearch, labels }, at) => {
    const whole = native.listed[at]?.labels ?? [];
    // Nothing is left to give a moved agent its description back.
    const lost = mode === 'move' && unhidden === 'no mod';
    const wanted = canSearch || lost ? whole.filter((label) => staysListed.includes(label)) : whole;
    const [got, expected] = [labels, wanted].map((all) => all.filter((label) => !mayStayListed.includes(label)));
    return differences(`${mode}.listed.${at}`, got, expected);
  });
  return [...faults, ...differences(`${mode}.canSearch`, played.listed[0]?.canSearch, !unhidden)];
}

/** Where a run with Agent Registry falls short of the scenario. */
function shortcomings(mode: Mode, played: Played, native: Played, scenario: Scenario): string[] {
  const { offers = {} } = scenario;
  return [
    ...differences(mode, played.behaviour, native.behaviour),
    ...listingFaults(mode, played, native, scenario),
    ...differences(`${mode}.suggested`, played.suggested, offers),
    ...(scenario.unhidden ? [] : differences(`${mode}.found`, played.found, offers)).map(
      (line) => `${line}: ${played.answers.join(' | ')}`,
    ),
  ];
}

async function compare(scenario: Scenario): Promise<void> {
  const modes = ['native', 'copy', 'move'] as const;
  const [native, copy, move] = await Promise.all(modes.map((mode) => play(scenario, mode, world(), install)));
  expect(native.behaviour).toMatchObject(scenario.native);
  // The check that descriptions are gone means something only if the client alone sends them.
  if (native.behaviour.named.length > 0 && !scenario.prompt) expect(native.listed[0].labels).not.toBeEmpty();
  expect([copy.moved, move.moved > 0]).toEqual([0, !scenario.nothingMoves]);
  expect([...shortcomings('copy', copy, native, scenario), ...shortcomings('move', move, native, scenario)]).toEqual(
    [],
  );
}

function testAll(scenarios: Scenario[]): void {
  for (const scenario of scenarios) test(scenario.name, () => compare(scenario));
}

for (const [theme, scenarios] of Object.entries(themes)) describe(theme.toLowerCase(), () => testAll(scenarios));

describe.skipIf(!(await canHaveManagedSettings()))('managed settings', () => testAll([...MANAGED, ...repeated]));
