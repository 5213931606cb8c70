import { describe, expect, test } from 'bun:test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { markdown, parse, read, withHeader } from './read.ts';

const HEADER = 'name: piano-tuner\ndescription: Tunes pianos, même à queue\ntools: Read';
const FILE = markdown(HEADER, 'You tune.\nSlowly.');
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('one agent, as different programs save it', () => {
  test.each([
    ['plain UTF-8', FILE, undefined],
    ['CRLF with a byte order mark', `\ufeff${FILE.replaceAll('\n', '\r\n')}`, undefined],
    ['lone carriage returns', FILE.replaceAll('\n', '\r'), undefined],
    ['a closing Ctrl-Z', `${FILE}\x1a`, undefined],
    ['UTF-16 LE', utf16(`\ufeff${FILE.replaceAll('\n', '\r\n')}`), /UTF-16/],
    ['UTF-16 BE', utf16(`\ufeff${FILE}`).swap16(), /UTF-16/],
    ['a blank first line', `\n${FILE}`, /first line/],
    ['every line indented', FILE.replace(/^/gm, '    '), /first line/],
    ['a licence comment on top', `<!-- Licence: MIT -->\n${FILE}`, /first line/],
    ['the code fence of a chat answer', `\`\`\`markdown\n${FILE}\`\`\`\n`, /first line/],
    ['capital keys', FILE.replace('name', 'Name').replace('tools', 'Tools'), /"Name"/],
    ['colour codes round a line', FILE.replace('tools: Read', '\x1b[32mtools: Read\x1b[0m'), undefined],
  ])('%s', (_, content, fault) => {
    const agent = read(content);
    expect(agent).toMatchObject({ name: 'piano-tuner', summary: 'Tunes pianos, même à queue' });
    expect(agent).toMatchObject({ body: 'You tune.\nSlowly.', run: { tools: ['Read'] } });
    if (fault) expect(agent.clientFault).toMatch(fault);
  });

  test('one stray byte does not spoil a UTF-8 file', () => {
    const agent = read(Buffer.concat([Buffer.from(FILE), Buffer.from([0xff])]));
    expect(agent.summary).toContain('même à');
  });

  const around = (bytes) =>
    Buffer.concat([Buffer.from('---\nname: tuner\ndescription: Tunes '), bytes, Buffer.from('\n---\nTune.')]);
  test.each([
    ['GBK', Buffer.from('b8d6c7d9', 'hex')],
    ['Shift JIS', Buffer.from('837383418369', 'hex')],
    ['Windows-1252', Buffer.from('à queue', 'latin1')],
  ])('%s is read as the client reads it, with a warning, in any format', (_, bytes) => {
    for (const format of ['claude', 'gemini']) {
      const agent = read(around(bytes), 'tuner.md', { format });
      expect(agent.description).toBe(`Tunes ${bytes.toString('utf8')}`);
      expect(agent.warnings).toEqual([expect.stringMatching(/not valid UTF-8.*save it as UTF-8/)]);
    }
  });

  test('UTF-16 with no byte order mark is refused with that cause', () => {
    expect(parse(utf16(FILE)).cause).toContain('UTF-16 with no byte order mark');
  });
});

describe('a header that YAML refuses or misreads', () => {
  test.each([
    'Use when: a string snaps. Also: sticky keys',
    'Mends key #40 and its neighbours',
    'Tunes --- and then voices',
    '[Urgent] tuning before concerts',
    '"Concert" pitch only',
    'Use for: pianos.\nNote: uprights too.\nSteps: listen, then turn',
  ])('keeps the description %j and the tools below it', (description) => {
    const agent = read(markdown(`name: tuner\ndescription: ${description}\ntools: Read, Grep`));
    expect(agent).toMatchObject({ description, run: { tools: ['Read', 'Grep'] } });
  });

  test.each(['0042', '1.10', 'true', '../up/Day Shift', '调音师'])('keeps the name %s as typed', (name) => {
    expect(read(markdown(`name: ${name}\ndescription: Tunes`)).name).toBe(name);
  });

  test('an example that is never closed does not swallow the tool list', () => {
    const description = 'Tunes.\n<example>\nuser: one\n</example>\n<example>\nuser: two';
    expect(read(markdown(`name: tuner\ndescription: ${description}\ntools: Read`)).run.tools).toEqual(['Read']);
  });

  test('a quoted key is still a key', () => {
    expect(read(markdown('name: tuner\ndescription: a: b\n"tools": Read')).run.tools).toEqual(['Read']);
  });

  test('a JSON header is read exactly', () => {
    const agent = read('---json\n{\n"name": "tuner",\n"description": "Tunes",\n"tools": []\n}\n---\nTune.');
    expect(agent).toMatchObject({ name: 'tuner', description: 'Tunes', run: { tools: [] } });
  });

  test.each([
    ['description: one\ntwo: a: b\nthree', /several lines/],
    ['description: a --- b', /"---"/],
    ['model: haiku', /no description/],
  ])('says why Claude Code would drop %j', (lines, fault) => {
    expect(read(markdown(`name: tuner\n${lines}`)).clientFault).toMatch(fault);
  });

  test('says that Claude Code drops a name with a colon', () => {
    expect(read(markdown('name: "SE: Tuner"\ndescription: Tunes')).clientFault).toContain('":"');
  });

  test('finds no fault in a one-line description with a colon', () => {
    expect(read(markdown('name: tuner\ndescription: Use when: flat')).clientFault).toBeUndefined();
  });
});

describe('what is no agent', () => {
  test.each([
    ['README.md', '# Agents\n\nYou are welcome to add more.'],
    ['ideas.md', '# Ideas\n\nBuy more felt.'],
    ['guide.md', markdown('title: Guide\ndescription: A page of the site', 'Read on.')],
  ])('%s is a bystander', (key, content) => {
    expect(parse(content, key)).toMatchObject({ ok: false, bystander: true });
  });

  test.each([
    ['', /empty/],
    [' \n\n', /empty/],
    ['---\nname: tuner\nYou tune.', /no closing/],
    [new Uint8Array([137, 80, 78, 71, 0, 0, 0]), /binary/],
  ])('a faulty file gives its cause (%#)', (content, cause) => {
    expect(parse(content)).toEqual({ ok: false, bystander: false, cause: expect.stringMatching(cause) });
  });

  test('a prompt with no header is named after its file, with a warning', () => {
    const agent = read('# Kite maker\n\nYou are a builder of box kites.', 'hobby/kite-maker.md');
    expect(agent).toMatchObject({ name: 'kite-maker', summary: 'You are a builder of box kites.' });
    expect(agent.warnings[0]).toContain('named after its file');
  });

  test('headings can stand in for front matter', () => {
    const text =
      '# Kites\n\n## Description\n\nBuilds box kites.\n\n### Example Tasks\n\n- Mend a torn sail\n\n## System Prompt\n\nUse spruce.';
    expect(read(text, 'kite-maker.md')).toMatchObject({
      name: 'kite-maker',
      description: 'Builds box kites.',
      examples: '- Mend a torn sail',
      body: expect.stringContaining('Use spruce.'),
    });
    expect(parse(text, 'README.md').bystander).toBe(true);
    expect(parse('## Description\n\nWhat this change does.\n\n## Checklist', 'pull.md').bystander).toBe(true);
  });

  test('a file known to be an agent need not read as one', () => {
    expect(read('Buy more felt.', 'ideas.md', { known: true }).name).toBe('ideas');
  });
});

describe('run fields', () => {
  test.each([
    ['tools: Read, Bash(git log, git diff)', ['Read', 'Bash(git log, git diff)']],
    ['tools:\n\t- Read\n\t- Grep', ['Read', 'Grep']],
    ['tools: Bash (git log)', ['Bash(git log)']],
    ['tools: Bash(git log', ['Bash(git log']],
    ['tools: Bash(echo $(date)), Read', ['Bash(echo $(date))', 'Read']],
    ['tools: []', []],
    ['tools: {Read: true}', []],
    ['disallowedTools: 7', []],
    ['tools: "*"', undefined],
  ])('%j', (lines, tools) => {
    expect(withHeader(lines).run.tools).toEqual(tools);
  });

  test.each([
    ['maxTurns: "1"\neffort: Low', { maxTurns: 1, effort: 'low' }],
    ['maxTurns: 2 turns\neffort: MED\nmodel: " INHERIT "', { maxTurns: 2, effort: 'medium', model: 'inherit' }],
    ['effort: "3"\nautoCompactWindow: "200000"\ncolor: red', { effort: 3, autoCompactWindow: 200_000, color: 'red' }],
    ['background: "true"\nskills: [kite sail, 3]', { background: true, skills: ['kite', 'sail'] }],
    ['maxTurns: 2.5\nbackground: yes\nmemory: User\nisolation: Worktree\ncolor: teal\nmodel: 3', {}],
    ['max_turns: 3\nModel: haiku\npermissionMode: Plan\nmcpServers: {a: {command: b}}', {}],
  ])('%j is read as Claude Code reads it', (lines, run) => {
    const agent = withHeader(lines);
    expect([agent.run, agent.privileged, agent.clientFault]).toEqual([run, {}, undefined]);
  });

  test('privileged fields are kept apart, and a bad value is left out', () => {
    const agent = withHeader('permissionMode: plan\nmaxTurns: -1\nmodel: opus\ndisable-model-invocation: yes');
    expect([agent.run, agent.privileged, agent.manualOnly]).toEqual([
      { model: 'opus' },
      { permissionMode: 'plan' },
      true,
    ]);
  });
});

test('every starter agent reads cleanly, here and in Claude Code', () => {
  const folder = join(import.meta.dir, '../../agents/starter');
  for (const file of readdirSync(folder)) {
    const agent = read(readFileSync(join(folder, file)), file);
    expect([`${agent.name}.md`, agent.warnings, agent.faults, agent.clientFault]).toEqual([file, [], [], undefined]);
  }
});
