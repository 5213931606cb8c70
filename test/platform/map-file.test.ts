import { expect, test } from 'bun:test';
import fs from 'node:fs';
import fc from 'fast-check';
import { mapInParts } from '../../lib/platform/map-file.ts';
import { rank } from '../../lib/search/query/rank.ts';
import { askSavedView, savedView, viewPath } from '../../lib/store/index/registry-index.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

test('a file mapped in parts reads as the file does', () => {
  const bytes = new Uint8Array(Uint32Array.from({ length: 1_200_001 }, (_, n) => n).buffer);
  const source = mapInParts(world().write('large', bytes));
  expect(source).not.toBeInstanceOf(Uint8Array);
  const matches = (start, size) =>
    Bun.deepEquals([...source.subarray(start, start + size)], [...bytes.subarray(start, start + size)]);
  fc.assert(fc.property(fc.nat(bytes.length + 10), fc.nat(9000), matches), { seed: 1, numRuns: 600 });
});

test('an answer is thrown away when the index was replaced while it was worked out', async () => {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  const place = { ...w.place(), project: undefined };
  const path = viewPath(place, 'index.bin');
  let asked = 0;
  const answer = askSavedView(place, (view) => {
    if (++asked === 1) fs.utimesSync(path, 1, 1);
    return [asked, rank(view.index, TERRAFORM_PROMPT)];
  });
  expect(answer).toEqual([2, rank(savedView(place).index, TERRAFORM_PROMPT)]);
});
