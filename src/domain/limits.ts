/** Size limits of one request. Lengths are in UTF-16 code units. */
export const LIMITS = {
  bodyBytes: 4 * 1024 * 1024,
  bodyDepth: 32,
  textLength: 100_000,
  /** A token can be longer than its value. */
  maskedTextLength: 1_000_000,
  queryLength: 8_000,
  idLength: 256,
  messages: 500,
  contentParts: 128,
  /** Any other part of a prompt, such as a tool's result or a text file. */
  partLength: 1_000_000,
  /** The fields and list items of one message, outside its tools' data. */
  messageFields: 50_000,
  /** The different texts of one prompt. */
  textsPerCall: 100_000,
  proxyMessages: 10_000,
  /** A request to the proxy, with its images. Its text is limited to `bodyBytes` characters. */
  proxyBodyBytes: 32 * 1024 * 1024,
  facts: 500,
  /** Facts extracted from the messages of one call. */
  factsRead: 2_000,
  predicateLength: 100,
  factValueLength: 2_000,
  factSources: 100,
  /** The new personal values in one call, and the uses of values across all of the call's records. */
  valuesPerCall: 10_000,
  valueUsesPerCall: 20_000,
  knownValues: 500,
  /** The size of a tenant's own allow list. */
  unlearntValues: 10_000,
  tags: 32,
  metadataKeys: 64,
  metadataDepth: 8,
  metadataBytes: 16 * 1024,
  causes: 32,
  taskStateKeys: 256,
  taskStateBytes: 64 * 1024,
  taskSteps: 1_000,
  taskEffects: 1_000,
  /** The records, and the tools, that one decision names. */
  decisionItems: 200,
  /** The records of the user whom a merge copies. They are committed together. */
  mergedRecords: 20_000,
  /** The identifiers that a request for a report may name. */
  ownValues: 50,
  topK: 100,
  maxTokens: 100_000,
  pageSize: 500,
  ttlSeconds: 100 * 365 * 24 * 3600,
} as const;

/** How many facts, and how many memories, a recall returns by default. */
export const DEFAULT_TOP_K = 5;
