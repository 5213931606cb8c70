// The answers of a PreToolUse hook.
const answer = (fields: object): object => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

export const allow = (reason: string, updatedInput?: object): object =>
  answer({ permissionDecision: 'allow', permissionDecisionReason: reason, updatedInput });
export const deny = (reason: string): object =>
  answer({ permissionDecision: 'deny', permissionDecisionReason: reason });
