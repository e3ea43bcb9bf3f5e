import type { Language } from './language.js';

/** For a language that has no words of its own for finding personal data. */
export const undetected: Pick<Language, 'cues' | 'names' | 'addresses'> = {
  cues: { announce: {}, oftenMistyped: [], links: [], requests: [], states: [], units: [], months: [] },
  names: { introductions: [], hints: [], verbs: [], against: [], designators: [], everyday: [], roles: [] },
  addresses: { before: [], after: [], endings: [], units: [], areas: [] },
};
