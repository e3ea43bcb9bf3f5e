/** What one request may hold. Lengths are in UTF-16 units. */
export const LIMITS = {
  bodyBytes: 4 * 1024 * 1024,
  textLength: 100_000,
  /** A token can be longer than its value. */
  maskedTextLength: 1_000_000,
  queryLength: 8_000,
  idLength: 256,
  messages: 500,
  contentParts: 128,
  facts: 500,
  predicateLength: 100,
  factValueLength: 2_000,
  factSources: 100,
  tags: 32,
  metadataKeys: 64,
  metadataDepth: 8,
  metadataBytes: 16 * 1024,
  topK: 100,
  maxTokens: 100_000,
  pageSize: 500,
  ttlSeconds: 100 * 365 * 24 * 3600,
} as const;
