import { safeMessage } from './errors.js';

type LogFields = Record<string, string | number | boolean | undefined>;

/** The debug log. It takes counts, codes and our own ids: never content, never a caller's id. */
export type Log = Record<'debug' | 'info' | 'warn' | 'error', (fields: LogFields, message: string) => void>;

export function errorFields(error: unknown): LogFields {
  const stack = error instanceof Error ? error.stack : undefined;
  // A stack begins with the message, which may run over several lines.
  const start = error instanceof Error && stack ? stack.indexOf(error.message) + error.message.length : 0;
  const frames = stack?.slice(start).match(/^ {4}at .*/gm);
  return { error: safeMessage(error), stack: frames?.slice(0, 6).join('\n') };
}
