import pino from 'pino';
import type { Log } from '../platform/log.js';
import type { Settings } from './settings.js';

/** JSON lines on standard error, so that standard output carries only a command's result. */
export function createLog({ logLevel }: Settings): Log {
  return pino(
    { level: logLevel, base: null, timestamp: pino.stdTimeFunctions.isoTime },
    pino.destination({ fd: 2, sync: true }),
  );
}
