const list = (text: string): string[] => text.trim().replaceAll('\n', ' ').split(' ');

/** Function words and courtesies, which say nothing of a subject. The CJK entries are bigrams, as `words` yields. */
export const STOP_WORDS = new Set(
  list(`
a about above after again all also am an and any are as at be because been before being below between both but by can
cannot could did do does doing dont down during each eg etc few for from further go had has have having he her here him
his how i ie if im in into is it its itself just let lets me more most my no nor not now of off ok okay on once only or
other our ours out over own please same she should so some such than thank thanks that the their them then there these
they this those through to too under until up us very via was we were what when where whether which while who whom why
will with would yeah yep yes you your yours
的 了 和 与 或 是 在 请 把 吗 吧 好 请帮 帮我 帮忙 给我 我们 你们 我的 们的 我想 我要 一下 一个 这个 那个 这些 这样 可以 需要 如何 怎么
什么 好的 是的 继续 谢谢 没有 现在 然后 已经 就是 还是 但是 因为 所以 进行 使用 通过 以及
願 下 私 見 続 進 教 何
을 를 이 가 은 는 의 에 로 와 과 도 좀 네 응 줘 해 에서 으로 해줘 해주 주세 세요 합니 니다 습니 입니 하는 하고 해요 어요 계속 감사 고마 이거 그거`),
);

/** Each line is a word, then its abbreviations and other spellings, which are indexed and searched as that word. */
const SPELLINGS = `
kubernetes k8s kube
postgres postgresql psql pg
mongodb mongo
javascript js ecmascript
typescript ts
python py python3
cpp c++
csharp c#
fsharp f#
terraform tf
database db dbs
documentation docs doc
accessibility a11y accessible
internationalization i18n
localization l10n
observability o11y
authentication auth authn
authorization authz
configuration config configs
repository repo repos
dependency deps
environment env
performance perf
infrastructure infra
vulnerability vuln vulns vulnerable
production prod
application app apps
specification spec specs
administrator admin admins
debug debugger debuggers
test tester testers
analysis analyze analyzes analyzing analyzed analyzer analyse analyses analysing analyst analysts
architecture architect architects architectural
audit auditor auditors
write writer writers written
diagnose diagnosis diagnostic diagnostics
index indices
powershell pwsh
oauth oauth2
marketing marketer marketers
animation animate animated
container containerize containerized containerization
docker dockerfile dockerize
compliance compliant
competitor competitive competition
scalability scalable
color colour colours
behavior behaviour
license licence
community communities
productivity productive
node nodejs
react reactjs
vue vuejs
angular angularjs
express expressjs
`;

/** The word that a spelling stands for. Searching the text is quicker than making a map of it for one prompt. */
export function usualSpelling(word: string): string | undefined {
  const at = Math.max(SPELLINGS.indexOf(` ${word} `), SPELLINGS.indexOf(` ${word}\n`));
  if (at < 0) return undefined;
  const line = SPELLINGS.lastIndexOf('\n', at) + 1;
  return SPELLINGS.slice(line, SPELLINGS.indexOf(' ', line));
}

/** Words that the stemmer would merge with an unrelated one, as "responsive" with "response". Plurals follow them. */
export const UNSTEMMED = new Set(
  list(`
accessibility animation authorization community container conversion embedding engine experiment generic
internationalization localization marketing observability operator organic organization persona positioning
production productivity reactive responsive terminal`),
);
