/** A kind of work, apart from its subject: "the page is blank after login" shares no word with a debugger. */
export interface Kind {
  name: string;
  /** Words in the name or description of an agent that does such work. */
  doers: string;
  /** What people say when they want it, parted by commas. `a/b` in a phrase stands for either word. */
  signs: string;
  /** Above 1 where the signs are all there is to go on, because they share no word with the agent. */
  strength?: number;
}

/** The first two are no agent's work: they count against speaking. `KIND_BIT` knows kinds by position. */
export const KINDS: Kind[] = [
  {
    name: 'reply',
    doers: '',
    signs: `yes, yeah, yep, yup, ok, okay, nope, nah, thanks, thank you, go ahead, try again, carry on, keep going,
      sounds/looks good, lgtm, never mind, nevermind, you just/said/did/mean/meant/were/changed/added, did/are/have you,
      do it/that, i mean/meant, as well, instead, no need, for now, later, i'll, 好的, 继续, 谢谢, 再试, ありがとう, はい, 続け, 계속, 고마워, 다시`,
  },
  {
    name: 'routine',
    doers: '',
    signs: `commit it/this/that/these/them/and/all/everything/message/messages/the, push it/this/that/them/to/and, and push/commit/merge,
      open/create/make a pr, new branch, merge it/this/that/main, rebase, stash, rename, revert, undo, typo, show me,
      run/rerun the tests/test/linter/build, remove/delete the/this/that/it, move the/this/that/it, 提交, コミット, 커밋`,
  },
  {
    name: 'debugging',
    strength: 1.4,
    doers: 'debug troubleshoot troubleshooter bug detective diagnose investigator 调试 排查 デバッグ 不具合 디버깅',
    signs: `debug this/the/it/my/our/why/a/an, help/me/please/you/to debug, a/this/that/the bug, buggy, crash/crashes/crashed/crashing, broken, broke, hangs/freezes/froze/segfault/segfaults/panics/deadlocks,
      throws/throwing, traceback, typeerror/keyerror/valueerror/attributeerror/referenceerror/nullpointerexception, stack trace, root cause, memory leak, flaky, intermittent/intermittently, troubleshoot,
      doesn't/don't/didn't/won't/isn't/not/never/stopped/longer work/works/working/load/loads/loading/start/starting/show/showing/appear/appearing/render/rendering/respond/responding/open/save/saving/updating/connect,
      nothing happens/happened/shows, nothing is happening, is/goes/stays blank, blank/white page/screen, is/are/keeps/keep/still/started failing/fails,
      fails/failed with/on/when, test/tests fail/fails/failure/failures, this/an/same error/exception, these/following error/errors,
      what's/is/went/going wrong, figure/find/work out why, investigate why, look into why, what's causing, is causing, returns/getting/get 500/404/401/403/502/null/undefined,
      a 500/404/401/403/502, wrong result/results/value/values/output, 报错, 崩溃, 白屏, エラー, バグ, 落ちる, 오류, 에러, 버그`,
  },
  {
    name: 'review',
    doers: 'review critic critique 审查 评审 レビュー 리뷰',
    signs: `review the/this/these/my/our/it/commit/pr/all/recent/latest/changes/code, do/want/need a review, a code review, look over, second opinion/pair,
      sanity check, critique, feedback on, before i/we merge, 审查, 评审, レビュー, 리뷰, 검토`,
  },
  {
    name: 'testing',
    doers: 'test qa tdd 测试 テスト 테스트',
    signs: `write/add/create/generate/need/more/missing tests, write/add/create a test, write/add some tests, unit/integration/e2e/regression test/tests,
      test coverage/suite/cases/plan, untested, tests for/covering`,
  },
  {
    name: 'documentation',
    doers: 'documentation documenter readme 文档 ドキュメント 문서',
    signs: `document the/this/these/our/my/how/every/all, write/generate/improve docs/documentation, write/improve the docs/documentation,
      write a readme/guide/tutorial, docstring/docstrings/jsdoc, undocumented, user/migration/started guide`,
  },
  {
    name: 'speed',
    doers: 'performance optimizer profiler 性能 パフォーマンス 성능',
    signs: `slow/slower/slowly/sluggish/laggy/lags/slowdown, speed up, speed it/this up, faster, takes/taking forever/ages, takes/taking too long,
      seconds to load, bottleneck/bottlenecks, high cpu/latency, much memory, 太慢, 很慢, 卡顿, 遅い, 느려, 느린, 느립`,
  },
  {
    name: 'security',
    doers: 'security vulnerability pentest 安全 セキュリティ 脆弱 보안',
    signs: `security hole/holes/issue/issues/flaw/flaws/problems/risks/review/audit/bugs, for security, vulnerable/vulnerability/vulnerabilities,
      exploit/exploited/exploitable, attacker/attackers/hacked, insecure, xss/csrf/ssrf, sql injection, it/this secure, leaked, 漏洞, 脆弱, 취약`,
  },
  {
    name: 'refactoring',
    doers: 'refactor simplifier simplicity 重构 リファクタ 리팩터',
    signs: `refactor/refactoring, messy/spaghetti/tangled/untangle, duplicated code/logic, code smell/smells, hard/easier to read/follow/maintain,
      too complex/complicated, more readable, technical/tech debt, simplify this/the`,
  },
];

/** Every phrase that a kind's signs stand for. */
export function phrasesOf(kind: Kind): string[] {
  return kind.signs.split(',').flatMap((sign) => {
    const choices = sign
      .trim()
      .split(/\s+/)
      .map((word) => word.split('/'));
    return choices.reduce((starts, options) => starts.flatMap((start) => options.map((word) => `${start} ${word}`)));
  });
}
