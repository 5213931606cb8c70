/** People put their request before or after what they paste, so a long prompt is read at its two ends. */
const HEAD_CHARS = 3000;
const TAIL_CHARS = 1000;
/** So many lines that open alike are output, whatever they say. */
const REPEATS = 4;
const OPENING_CHARS = 10;
/** Where this share of a stretch of lines is machine text, the lines in between belong to it. */
const PASTED_SHARE = 0.4;
const PASTED_LINES = 3;

/** What follows "… this:" at this length is material to work on, even where it reads as prose, unless it is a list. */
const HANDED_OVER_LINES = 12;
const POINTER = /\b(?:this|these|the following|below)(?: diff| log| output| file| text| changes?)?\W*$/;
const TO_DO = /\b(?:do|fix|implement|address|complete) (?:all )?(?:of )?(?:this|these|the following|the below)\W*$/i;
const POINTER_CHARS = 40;

const FENCE = /^\s*(?:```|~~~)[^`]*$|^[^`]*```\w*\s*$/;
const DIFF_START = /^(?:diff --git |@@ .*@@|--- a\/|\+)|^-(?:\t| {2})/;
const DIFF_LINE = /^(?:[-+ @\\]|$|index |(?:new|deleted) file|diff |rename |similarity )/;
const BULLET = /^\s*(?:[-*•–]|\d+[.)]|[a-z]\))\s/;
/** Compiling the next patterns takes a millisecond, which a line with none of their marks is spared. */
const MAY_BE_MACHINE = /^[^A-Z\d*\u0080-\uffff-]|[{}=;(│]|[:"]\S|\d[-/]\d|[A-Z]{4}|Error|Exception|Traceback/;
const MACHINE_LINES = [
  // Logs: a date, a time or a level comes first.
  /^\W*(?:\d{4}[-/]\d\d[-/]\d\d|(?:\w{3} +\d+ )?\d\d:\d\d:\d\d)/,
  /^\W*(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?|PASS|npm (?:ERR|WARN))\b/,
  // Stack traces and compiler messages.
  /^\W*(?:[\w.]*(?:Error|Exception):|Traceback |File ".*line \d)|^\s*at \S.*[\d)]$|:\d+:\d+/,
  // Code, shell sessions and tables.
  /^\s*(?:[$+<{}[│|]|\/\/)|^(?:\t| {4})(?![-*\d])|[;{}(]\s*$/,
  /^\s*(?:import|from|const|let|def|class|func|fn|return) \S+(?: import| from| =|\(|:|$)/,
  // Settings: an assignment, or a key of JSON or YAML.
  /^\s*(?:"?[\w.-]+"? ?=|"[\w.-]+":|[a-z][\w.-]*:(?: \S+)?$)/,
];
const ADDRESS =
  /\bhttps?:\/\/\S+|(?:^|\s)[`'"(@]?(?:[.~]{0,2}\/[\w.@-]+\/[\w./@-]*|[\w.@-]+\/[\w./@-]*\.[a-z]{1,4}\b(?<![A-Z][a-z]+\.js))/g;

const isFence = (line: string): boolean => (line.includes('```') || line.includes('~~~')) && FENCE.test(line);
const opening = (line: string): string => line.slice(0, 40).replace(/\d+/g, '').slice(0, OPENING_CHARS);

/** `inFence` says whether the lines start inside a fenced block. */
function unfenced(lines: string[], inFence: boolean): string[] {
  let fenced = inFence;
  let inDiff = false;
  return lines.map((line) => {
    const mark = isFence(line);
    if (mark) fenced = !fenced;
    if (mark && fenced) return line.slice(0, line.search(/```|~~~/)).trim() || '{';
    inDiff = DIFF_START.test(line) || (inDiff && DIFF_LINE.test(line));
    // A stand-in that reads as code keeps the place of the line for `typedLines`.
    return mark || fenced || inDiff ? '{' : line;
  });
}

function typedLines(lines: string[]): string[] {
  const openings = new Map<string, number>();
  if (lines.length >= REPEATS)
    for (const line of lines) if (line.trim()) openings.set(opening(line), (openings.get(opening(line)) ?? 0) + 1);
  const machine = lines.map(
    (line) =>
      (MAY_BE_MACHINE.test(line) && MACHINE_LINES.some((pattern) => pattern.test(line))) ||
      (openings.size > 0 && (openings.get(opening(line)) ?? 0) >= REPEATS && !BULLET.test(line)),
  );
  const first = machine.indexOf(true);
  const last = machine.lastIndexOf(true);
  const pasted = lines.filter((line, i) => machine[i] && line !== '{').length;
  const whole = pasted >= PASTED_LINES && pasted >= (last - first + 1) * PASTED_SHARE;
  // A paste that has a paragraph of its own starts with that paragraph.
  const gap = lines.lastIndexOf('', first);
  const start = gap > 0 && !lines[gap + 1]?.endsWith(':') ? gap : first;
  return lines.filter((_, i) => !machine[i] && !(whole && i > start && i < last));
}

function linesOf(prompt: string): string[] {
  if (prompt.length <= HEAD_CHARS + TAIL_CHARS) return unfenced(prompt.split('\n'), false);
  const head = prompt.slice(0, HEAD_CHARS).split('\n');
  const tail = prompt.slice(-TAIL_CHARS).split('\n');
  // A line cut in two no longer shows what it was.
  if (head.length > 1) head.pop();
  if (tail.length > 1) tail.shift();
  const marks = (lines: string[]): number => lines.filter(isFence).length;
  const diffGoesOn = head.some((line) => DIFF_START.test(line)) ? ['@@ @@'] : [];
  const fenceGoesOn = marks(tail) % 2 === 1 || (marks(tail) === 0 && marks(head) % 2 === 1);
  return [...unfenced(head, false), ...unfenced([...diffGoesOn, ...tail], fenceGoesOn)];
}

/** A line of output that reports a failure. */
const FAILURE =
  /(?:Error|Exception|\berror(?: \w+|\[\w+\])?|\bpanic|\bfatal):|Traceback |\bFAIL(?:ED)?\b|npm ERR|Segmentation fault/;
const FAILURE_MARKS = ['rror', 'Exception', 'panic', 'fatal', 'Traceback', 'FAIL', 'ERR', 'Segm'];

/** Whether a prompt quotes a failure, as a program printed it. */
export function quotesFailure(prompt: string): boolean {
  const head = prompt.slice(0, HEAD_CHARS);
  return FAILURE_MARKS.some((mark) => head.includes(mark)) && FAILURE.test(head);
}

/** What the person typed: a prompt without pasted code, diffs, logs, paths and links, and of bounded length. */
export function proseOf(prompt: string, onAddress?: (address: string) => string): string {
  let text = prompt;
  if (prompt.length > HEAD_CHARS + TAIL_CHARS || prompt.trim().includes('\n')) {
    const lines = linesOf(prompt.trim());
    const [first = ''] = lines;
    const ending = first.slice(-POINTER_CHARS);
    const isList =
      TO_DO.test(ending) || lines.filter((line) => BULLET.test(line)).length * 2 > lines.filter(Boolean).length;
    const isHandedOver = lines.length > HANDED_OVER_LINES && POINTER.test(ending) && !isList;
    text = typedLines(lines)
      .filter((line, i, all) => !isHandedOver || line === first || (i === all.length - 1 && line.endsWith('?')))
      .join('\n');
  }
  if (text.includes('```')) text = text.replace(/```[^`]*(?:```|$)/g, ' ');
  return text.includes('/') ? text.replace(ADDRESS, (address) => ` ${onAddress?.(address.trim()) ?? ''} `) : text;
}
