export const DEFAULT_THRESHOLD = 0.5;
export const DEFAULT_SUGGESTIONS = 3;
