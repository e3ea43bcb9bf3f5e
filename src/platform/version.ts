import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('memveil/package.json') as { version: string })
  .version;
