const CLAUSE_START = `(?:^|[,.;:!?(\\n—]|\\b(?:and|but|so|please|pls|just)\\b)\\s{0,3}`;
const SPEAKER = `(?:${CLAUSE_START}|\\b(?:we|i|you|let['’]?s)(?:['’](?:re|m|ll)| are| am| will| should| must)? )`;
const NOT = "(?:do not|don['’]?t|aren['’]?t|won['’]?t|can['’]?t|cannot|not|never|no longer|stop|avoid)";
const USE =
  '(?:(?:want|need|going) to )?(?:use|using|need|call|invoke|involve|spawn|suggest|delegate to|bother(?: with)?|bring in|launch|ask|load|trigger|want)';
/** Up to six words, and no further than the clause. */
const OBJECT = `(?:[ \\t](?!(?:but|just|and|to|for|in|on|so|because|when|use)\\b)[@\`"']?[\\w+#/-]+(?:\\.\\w+)?[\`"']?){1,6}`;
const SHORT_CLAUSE = `(?:[ \\t][\\w+#/-]+){1,3}(?=[,.;!)\\n]|$)`;

/**
 * Each form has what is ruled out as its one group. "Postgres does not use the index" reports, and rules nothing out.
 * Compiling a form takes as long as ranking does, so it is tried only on a prompt that holds one of its marks.
 */
const FORMS: [marks: string[], pattern: string][] = [
  [
    ['not ', 'dont ', 'cant ', 'wont ', 'arent ', "n't ", 'n’t ', 'never ', 'no longer ', 'stop ', 'avoid '],
    `${SPEAKER}${NOT} ${USE}(${OBJECT})`,
  ],
  [
    ['without ', 'no need ', 'instead of ', 'rather than ', ' usar ', 'sans ', 'ohne ', 'без '],
    `(?:\\b(?:without(?: using)?|no need (?:for|to)|instead of|rather than|sin usar|sem usar|sans|ohne)|без)(${OBJECT})`,
  ],
  [
    [' out', ' away', ' aside', ' alone', ' off'],
    `\\b(?:leave|keep)((?:[ \\t][@\`"']?[\\w+#:/-]+[\`"']?){1,4}?) (?:out|away|aside|alone|off)\\b`,
  ],
  [
    [
      'leave out ',
      'forget ',
      'ignore ',
      'never mind ',
      'except ',
      'exclud',
      'other than ',
      'anything but ',
      'anyone but ',
    ],
    `\\b(?:leave out|forget(?<!(?:n['’]?t|not|never) forget)(?: about)?|ignore|never mind|except(?: for)?|exclud(?:e|ing)|other than|any(?:thing|one) but)(${OBJECT})`,
  ],
  [['no ', 'not ', 'skip '], `${CLAUSE_START}(?:no|not|skip)(${SHORT_CLAUSE})`],
  [['用', '需'], `(?:不要使?用|不使?用|[别別]用|不需要|无需)([^,.;，。；、\\n]{1,24})`],
  [
    ['使わ', '말고', '없이'],
    `([\\w\\u30a1-\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3-]{1,40}) ?(?:[はを]使わ(?:ないで|ずに)|말고|없이)`,
  ],
];

/** Parts a prompt into what it asks for, and the phrases that it rules out, as in "we are not using Terraform". */
export function splitRuledOut(prompt: string): { asked: string; ruledOut: string[] } {
  const lower = prompt.toLowerCase();
  const isMarked = (mark: string): boolean => lower.includes(mark);
  const ruledOut: string[] = [];
  let asked = prompt;
  for (const [marks, pattern] of FORMS) {
    if (!marks.some(isMarked)) continue;
    asked = asked.replace(new RegExp(pattern, 'gi'), (whole, phrase: string) => {
      ruledOut.push(phrase.trim());
      return whole.replace(phrase, ' ');
    });
  }
  return { asked, ruledOut };
}

/** Whether a ruled-out phrase is agents as such, as in "do not use any subagents". */
export const isEveryAgent = (phrase: string): boolean =>
  /^(?:any |an? |the )?(?:sub-?)?agents?(?: here| please| pls| this time)?$/i.test(phrase);
