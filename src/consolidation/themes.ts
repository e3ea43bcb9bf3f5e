import { tellingTerms } from '../language/extract.js';
import { addTo, distinct, groupBy, itemAt } from '../platform/lists.js';
import { pause } from '../platform/pause.js';
import { toIso } from '../platform/time.js';
import type { Episode } from './episodes.js';

/** An occasion is a session, an event, or a day for memories with no session. */
const FEWEST_OCCASIONS = 3;
const FEWEST_SHARED_TERMS = 2;
/** The share of the longer episode's terms that the other must have. */
const ALIKE = 0.4;
/** A term that this many themes share does not tell them apart, so it is not used to find a theme. */
const MOST_THEMES_PER_TERM = 50;

interface Theme {
  episodes: Episode[];
  /** The terms of each of the theme's first episodes. */
  samples: Set<string>[];
}

/**
 * Groups the episodes that tell of the same thing on several occasions. Assistant and tool messages are left
 * out, because they repeat by design.
 */
export async function themesAmong(episodes: readonly Episode[]): Promise<Episode[][]> {
  const told = episodes.filter(
    ({ record, body }) => !record.private && (record.kind !== 'message' || body.role === 'user'),
  );
  const themes: Theme[] = [];
  // Each owner's episodes are grouped apart, so that an insight about a user can be erased with that user.
  for (const own of groupBy(told, ({ record }) => record.owner).values()) {
    const byTerm = new Map<string, Theme[]>();
    for (const episode of own) {
      const terms = tellingTerms(episode.body.text);
      const candidates = [...terms]
        .map((term) => byTerm.get(term) ?? [])
        .filter(({ length }) => length < MOST_THEMES_PER_TERM);
      const theme =
        nearest(distinct(candidates.flat()), terms) ??
        itemAt(themes, themes.push({ episodes: [], samples: [] }) - 1);
      theme.episodes.push(episode);
      if (theme.samples.length < FEWEST_OCCASIONS) {
        theme.samples.push(terms);
        for (const term of terms) if (!byTerm.get(term)?.includes(theme)) addTo(byTerm, term, theme);
      }
      await pause();
    }
  }
  return themes
    .map((theme) => theme.episodes)
    .filter((theme) => distinct(theme.map(occasionOf)).length >= FEWEST_OCCASIONS);
}

function nearest(themes: readonly Theme[], terms: ReadonlySet<string>): Theme | undefined {
  let best: { theme: Theme; share: number } | undefined;
  for (const theme of themes) {
    for (const sample of theme.samples) {
      const shared = [...sample].filter((term) => terms.has(term)).length;
      const share = shared / Math.max(sample.size, terms.size);
      if (shared >= FEWEST_SHARED_TERMS && share >= (best?.share ?? ALIKE)) best = { theme, share };
    }
  }
  return best?.theme;
}

function occasionOf({ record: { kind, id, session, at } }: Episode): string {
  return kind === 'event' ? id : (session ?? toIso(at).slice(0, 10));
}
