/** The hook suggests at most this many agents and skills, and only those with this score or more. */
export const DEFAULT_SUGGESTIONS = 3;
export const DEFAULT_THRESHOLD = 0.5;
