import { describe, expect, test } from 'bun:test';
import { splitDescription } from '../../lib/catalog/description.ts';
import { Analyser } from '../../lib/search/build/analyse.ts';
import { hashText } from '../../lib/search/hash.ts';
import { terms } from '../../lib/search/text/tokens.ts';
import { AGENTS, agent, registry } from './fixture.ts';

describe('Chinese, Japanese and Korean', () => {
  const { hook } = registry([
    ...AGENTS,
    agent('数据库专家', '负责数据库设计、索引和慢查询优化。'),
    agent('文案策划', '撰写广告文案和品牌故事。'),
    agent('翻訳者', '技術文書を英語から日本語に翻訳する。'),
    agent('アクセシビリティ担当', 'ウェブサイトのアクセシビリティを監査する。'),
    agent('결제-전문가', '결제 시스템과 환불 정책을 설계합니다.'),
    agent('배포-담당', 'Docker 이미지를 만들고 서버에 배포합니다.'),
  ]);

  test.each([
    ['帮我优化数据库的慢查询', '数据库专家'],
    ['给新产品写一段广告文案', '文案策划'],
    ['用Terraform管理remote state', 'terraform-engineer'],
    ['この文書を日本語に翻訳してください', '翻訳者'],
    ['サイトのアクセシビリティを確認したい', 'アクセシビリティ担当'],
    ['ｻｲﾄのｱｸｾｼﾋﾞﾘﾃｨを確認したい', 'アクセシビリティ担当'],
    ['결제가 끝난 뒤에 환불을 처리하고 싶어요', '결제-전문가'],
    ['Docker로 이미지를 배포해 주세요', '배포-담당'],
    ['Kubernetes에서 Helm을 쓰고 싶어요', 'kubernetes-operator'],
    ['Go로 크롤러를 만들어 줘 goroutines', 'golang-pro'],
  ])('"%s" suggests %s', (prompt, name) => {
    expect(hook(prompt)[0]).toBe(name);
  });

  test.each(['好的，就这样做', 'はい、それでお願いします', '네 그렇게 해주세요'])('"%s" suggests nothing', (prompt) => {
    expect(hook(prompt)).toEqual([]);
  });
});

describe('spellings', () => {
  const { search } = registry([
    ...AGENTS,
    agent('one', 'Writes C++ libraries.'),
    agent('two', 'Writes C# libraries.'),
    agent('three', 'Writes C libraries.'),
    agent('four', 'Hosts ASP.NET sites.'),
    agent('five', 'Builds Next.js sites.'),
    agent('six', 'Rédige un résumé.'),
    agent('seven', 'Opens a cafe.'),
    agent('eight', 'Makes responsive pages.'),
    agent('nine', 'Optimization of routes.'),
  ]);

  test.each([
    ['c++', 'one'],
    ['cpp', 'one'],
    ['C#', 'two'],
    ['C', 'three'],
    ['.NET', 'four'],
    ['dotnet', 'four'],
    ['next.js', 'five'],
    ['NextJS', 'five'],
    ['resume', 'six'],
    ['café', 'seven'],
    ['cafe\u0301', 'seven'],
    ['k8s', 'kubernetes-operator'],
    ['kuberntes', 'kubernetes-operator'],
    ['terrafrom', 'terraform-engineer'],
    ['optimising', 'nine'],
    ['React.js', 'react-builder'],
  ])('"%s" finds %s', (query, name) => {
    expect(search(query)[0]).toBe(name);
  });

  test.each([
    ['response', 'eight'],
    ['c++', 'two'],
  ])('"%s" does not find %s', (query, name) => {
    expect(search(query)).not.toContain(name);
  });

  test.each([
    ['what comes next', 'nextjs'],
    ['example.net', 'dotnet'],
  ])('"%s" is not read as %s', (text, term) => {
    expect(terms(text)).not.toContain(term);
  });

  test.each(['write it in go', 'a Go service', 'Go modules', 'tidy go.mod', 'is Go fast'])(
    '"%s" means the language',
    (text) => {
      expect(terms(text)).toContain('golang');
    },
  );

  test.each(['go ahead', 'Go fix it', "let's go with that", 'ok, Go ahead', 'ready to go'])(
    '"%s" means the verb',
    (text) => {
      expect(terms(text)).not.toContain('golang');
    },
  );

  test('a search for "go" alone lists the language', () => {
    expect(search('go')).toEqual(['golang-pro']);
  });

  test('a build reads text into the same terms as `terms`', () => {
    const text = "Use C++, C#, .NET and Next.js in Go. It's v1.2... (ASP.NET) naïve Ünï_code 数据库Docker로 e.g. a.js";
    expect(new Analyser().terms(text)).toEqual(terms(text).map((term) => hashText(term)));
  });
});

test('the words of example dialogues match', () => {
  const dialogues = ['my tulips droop', 'aphids on the beans', 'moss in the lawn', 'compost smells'];
  const { purpose, examples } = splitDescription(
    `Helps outdoors. ${dialogues.map((turn) => `<example>user: "${turn}" assistant: "On it"</example>`).join(' ')}`,
  );
  const { search } = registry([...AGENTS, agent('gardener', purpose, '', examples)]);
  expect(dialogues.map((turn) => search(turn)[0])).toEqual(Array(4).fill('gardener'));
});

describe('a prompt that names an agent', () => {
  const { rank, search } = registry([
    ...AGENTS,
    agent('Brand Guardian', 'Keeps the voice consistent.'),
    agent('小红书专家', '运营社区。'),
    agent('error-handling', 'Catches things.'),
    agent('plan', 'Thinks ahead.'),
    agent('senior-code-reviewer', 'Has seen it all.'),
  ]);

  test.each([
    ['have code-reviewer look at the Terraform modules and remote state', 'code-reviewer'],
    ['have senior-code-reviewer review the changes', 'senior-code-reviewer'],
    ['ask the sommelier about our Kubernetes Helm manifests', 'sommelier'],
    ['sommelier: what about our Kubernetes Helm manifests', 'sommelier'],
    ['what would brand guardian say of these React components', 'Brand Guardian'],
    ["I want Brand Guardian's view of these React components", 'Brand Guardian'],
    ['请小红书专家看看 Terraform modules', '小红书专家'],
    ['use the plan agent for the Terraform modules', 'plan'],
    ['@plan the Terraform modules', 'plan'],
  ])('"%s" puts %s first', (prompt, name) => {
    expect(search(prompt)[0]).toBe(name);
    expect(rank(prompt).filter(({ named }) => named)).toEqual([
      { doc: expect.any(Number), score: expect.any(Number), named: true },
    ]);
  });

  test.each([
    'use the plan we made',
    'we have error handling already',
    'I am a code reviewer by trade',
    'open agents/code-reviewer.md',
  ])('"%s" names none', (prompt) => {
    expect(rank(prompt).filter(({ named }) => named)).toEqual([]);
  });
});
