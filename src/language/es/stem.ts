import stemmer from 'natural/lib/natural/stemmers/porter_stemmer_es.js';

/** The stemmer knows some endings only with their accents. "-ción" gets its accent back, and "-ía" and "-ió" leave an "i" to drop. */
export function stem(folded: string): string {
  return stemmer.stem(folded.replace(/cion$/, 'ción')).replace(/(?<=.{3})i$/, '');
}
