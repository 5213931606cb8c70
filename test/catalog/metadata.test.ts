import { expect, test } from 'bun:test';
import { markdown, read, withHeader } from './read.ts';

test.each([
  ['tier: strategic', { tier: 'L3' }],
  ['tier: 2', { tier: 'L2' }],
  ['status: Standby', { status: 'standby' }],
  ['version: 1.10', { version: '1.10' }],
  ['capabilities: honey, wax', { capabilities: ['honey', 'wax'] }],
  ['safety_critical: yes', { safety_critical: true }],
  ['requires: [git, HIVE_TOKEN]', { requires: { commands: ['git'], env: ['HIVE_TOKEN'] } }],
  ['freshness: {verified_at: 2026-03-04}', { verified_at: '2026-03-04T00:00:00.000Z' }],
])('%s', (lines, metadata) => {
  const agent = withHeader(lines);
  expect([agent.metadata, agent.faults]).toEqual([metadata, []]);
});

test.each(['tier: L9', 'tier: {toString: 1}', 'status: asleep', 'max_age_days: -3', 'verified_at: last week'])(
  '%s is a fault that names its field, and the rest still count',
  (line) => {
    const agent = withHeader(`${line}\ndomain: bees`);
    expect(agent.metadata).toEqual({ domain: 'bees' });
    expect(agent.faults).toEqual([expect.stringContaining(line.split(':')[0])]);
  },
);

test('a misspelt routing key leaves its neighbour in force', () => {
  const agent = withHeader('routing:\n  avoid: [wasps]\n  prefered_work: [swarms]');
  expect(agent.metadata.routing).toEqual({ avoid: ['wasps'] });
  expect(agent.faults[0]).toContain('prefered_work');
});

test('a list of a thousand bad items gives a handful of faults', () => {
  expect(withHeader(`capabilities: [${'{}, '.repeat(1000)}]`).faults.length).toBeLessThan(10);
});

test('a call sign and a specialization stand in for name and description', () => {
  const agent = read(markdown('call_sign: DRONE-1\nspecialization: Swarm capture'));
  expect(agent).toMatchObject({ name: 'DRONE-1', summary: 'Swarm capture' });
});
