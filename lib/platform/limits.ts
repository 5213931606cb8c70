/** What the product refuses, each set well above real use. docs/storage.md states them. */
export const LIMITS = {
  fileBytes: 1024 * 1024,
  headerChars: 64 * 1024,
  headerDepth: 32,
  /** Values in one header field, counted with YAML aliases expanded. */
  fieldValues: 5_000,
  nameChars: 200,
  folderDepth: 24,
  agents: 50_000,
  /** Bytes of hook input. A longer prompt goes through with no suggestion. */
  hookInputBytes: 32 * 1024 * 1024,
  queryChars: 100_000,
} as const;

export const TOO_LARGE = `it is larger than the limit of ${LIMITS.fileBytes / 1024} KB`;
