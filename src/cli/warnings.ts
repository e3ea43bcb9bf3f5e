import { isGuessable, SAFE_KEY } from '../auth/api-keys.js';
import type { Settings } from '../settings/settings.js';

/** Warnings about settings that are valid but probably a mistake. */
export function warningsAbout({ unknown, auth, masters, stores }: Settings): string[] {
  const warnings = unknown.map((name) => `${name} is not a memveil setting, and is ignored.`);
  if (auth.rootKey !== undefined && isGuessable(auth.rootKey))
    warnings.push(
      `MEMVEIL_API_KEY is short or simple enough to guess: use ${SAFE_KEY.length} random characters or more.`,
    );
  if (auth.jwt && !auth.jwt.requireUser)
    warnings.push(
      `A JWT with no "${auth.jwt.userClaim}" claim reaches EVERY user of its tenant. If end users have JWTs, set MEMVEIL_JWT_REQUIRE_USER=1, and name the claim in MEMVEIL_JWT_USER_CLAIM.`,
    );
  if (stores.urls.keys && 'file' in masters.current && masters.current.isDefault) {
    warnings.push(
      `The master key is only in ${masters.current.file}. If this machine loses that file, nothing can be read: give every replica the key as MEMVEIL_MASTER_KEY.`,
    );
  }
  return warnings;
}
