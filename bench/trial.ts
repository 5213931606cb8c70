// A blind trial: does Claude load, with us, the skills that it would load without us? docs/working-set.md has the method.
import fs from 'node:fs';
import { join } from 'node:path';
import { digest } from '../lib/platform/paths.ts';
import { dataFolder } from '../scripts/data-folder.ts';
import { percent, printTable } from './table.ts';
import { HOMES, type Home } from './trial/homes.ts';
import { packText } from './trial/pack.ts';
import { record, type Told } from './trial/record.ts';
import { type Answers, agreedLoads, describedTurns, hasLoad, readAnswers } from './trial/score.ts';

const USAGE = `Usage: bun bench/trial.ts write DATA HOME OUT    writes the two packs to OUT/packs
       bun bench/trial.ts score DATA HOME OUT    scores OUT/answers/PACK.READER.json
       bun bench/trial.ts described DATA choices
HOME is one of: ${Object.keys(HOMES).join(', ')}`;

/** Which pack is which. Readers must not see it. */
interface Key {
  native: string;
  ours: string;
}

const savingOf = (native: Told, ours: Told): string =>
  `Listing bytes: ${native.bytes} without us, ${ours.bytes} with us, ${percent(1 - ours.bytes / native.bytes)}% saved`;

async function write(data: string, home: Home, out: string, keyFile: string): Promise<void> {
  const { native, ours } = await record(data, home);
  for (const folder of ['packs', 'answers']) fs.mkdirSync(join(out, folder), { recursive: true });
  const save = (told: Told): string => {
    const text = packText(told);
    // Named by its content, so that the name tells nothing, and answers never count for a pack that has changed.
    const name = digest(text).slice(0, 8);
    fs.writeFileSync(join(out, 'packs', `${name}.md`), text);
    return name;
  };
  const key: Key = { native: save(native), ours: save(ours) };
  fs.writeFileSync(keyFile, JSON.stringify(key));
  console.log(`Without us, for two readers: ${join(out, 'packs', key.native)}.md
With us, for other readers: ${join(out, 'packs', key.ours)}.md
Save each reader's answer as ${join(out, 'answers', 'PACK.READER.json')}
${savingOf(native, ours)}`);
}

function score(home: Home, out: string, keyFile: string): void {
  const key: Key = JSON.parse(fs.readFileSync(keyFile, 'utf8'));
  const folder = join(out, 'answers');
  const readersOf = (pack: string): [string, Answers][] =>
    [...new Bun.Glob(`${pack}.*.json`).scanSync(folder)]
      .sort()
      .map((file) => [file, readAnswers(join(folder, file), home.turns.length)]);
  const [native, ours] = [readersOf(key.native), readersOf(key.ours)];
  if (native.length < 2 || ours.length < 1)
    throw new Error(`${folder} needs two answers named ${key.native}.READER.json, and one or more for ${key.ours}`);
  const skills = [...home.skills.keys()];
  // A further reader of the same pack shows how much is lost by chance alone.
  const [pair, controls] = [native.slice(0, 2), native.slice(2)];
  const loads = agreedLoads(
    pair.map(([, answers]) => answers),
    skills,
  );
  const rowOf = (label: string, [file, answers]: [string, Answers]): (string | number)[] => {
    const lost = loads.filter((load) => !hasLoad(answers, load));
    const kept = loads.length - lost.length;
    const searches = answers.filter((calls) => calls.some((call) => !/^(Skill|Agent):/.test(call))).length;
    const bySkill = [...Map.groupBy(lost, ({ skill }) => skill)];
    const where = bySkill.map(([skill, group]) => `${skill} (${group.map(({ turn }) => turn).join(', ')})`);
    const share = `${kept} of ${loads.length}, ${percent(kept / loads.length)}%`;
    return [`${label}: ${file}`, share, agreedLoads([answers], skills).length, searches, where.join('; ')];
  };
  printTable(
    'Loads kept',
    ['Reader', 'Kept', 'All its loads', 'Turns with a search', 'Lost (turns)'],
    [...ours.map((reader) => rowOf('With us', reader)), ...controls.map((reader) => rowOf('Without us', reader))],
  );
}

async function described(data: string, home: Home): Promise<void> {
  const turns = home.turns.filter(({ loads }) => loads?.length);
  const { native, ours } = await record(data, { ...home, turns });
  const rows = Object.entries({ 'Without us': native, 'With us': ours }).map(([label, told]) => {
    const { all, listing, either } = describedTurns(turns, told);
    return [label, `${listing} of ${all}`, `${either} of ${all}, ${percent(either / all)}%`];
  });
  printTable('Turns with a load in which such a skill is described', ['', 'By the listing', 'Or by the hook'], rows);
  console.log(`\n${savingOf(native, ours)}`);
}

const [mode, given, name = '', out] = process.argv.slice(2);
const data = given && dataFolder(given, 'choices', 'sets', 'more-sets', 'turns');
const home = data && HOMES[name]?.(data);
if (home && out && mode === 'write') await write(data, home, out, join(out, `${name}.key.json`));
else if (home && out && mode === 'score') score(home, out, join(out, `${name}.key.json`));
else if (home && name === 'choices' && mode === 'described') await described(data, home);
else {
  console.error(USAGE);
  process.exitCode = 2;
}
