import type { Settings } from '../settings.js';

const SHORTEST_SAFE_KEY = 24;

/** What is allowed, and probably a mistake. */
export function warningsAbout({ unknown, auth, masters, stores }: Settings): string[] {
  const warnings = unknown.map((name) => `${name} is not a memveil setting, and is ignored.`);
  if (auth.rootKey !== undefined && auth.rootKey.length < SHORTEST_SAFE_KEY)
    warnings.push(
      `MEMVEIL_API_KEY is short enough to guess: use ${SHORTEST_SAFE_KEY} random characters or more.`,
    );
  if (stores.urls.keys && 'file' in masters.current && masters.current.isDefault) {
    warnings.push(
      `The master key is only in ${masters.current.file}. If this machine loses that file, nothing can be read: give every replica its content as MEMVEIL_MASTER_KEY.`,
    );
  }
  return warnings;
}
