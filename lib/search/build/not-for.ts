const VERB = '(?:use|used|invoke|invoked|trigger|activate|call|load|apply|cover|handle|support|include)';
const OPENINGS = [
  String.raw`\b(?:do not|don['’]t|does not|doesn['’]t|never|should not|must not|when not to)(?: be)? ${VERB}\b`,
  String.raw`\bnot (?:intended |meant |suitable |designed |to be used )?(?:for|when)\b`,
  String.raw`\b(?:skip (?:when|for|if)|avoid (?:using )?(?:it |this )?for|out of scope|not:)`,
  // "For payroll, use the accountant" sends the reader elsewhere.
  String.raw`(?<=[.;\n] ?)for [^.\n]{3,120}?,? (?:use|see) (?!this\b|it\b|when\b)`,
  '不适用于|不用于|不要用于|不负责',
];
/** From one of those to the end of its sentence, with the list that follows a colon there. */
const NOT_FOR = new RegExp(String.raw`(?:${OPENINGS.join('|')})(?:[^.。\n]|\.(?=\S)|\n\s*[-*•] )*`, 'gi');

/** Parts a description into what the agent is for, and what it says it is not for. */
export function splitNotFor(description: string): { purpose: string; notFor: string } {
  return { purpose: description.replace(NOT_FOR, ' '), notFor: description.match(NOT_FOR)?.join('\n') ?? '' };
}
