import stemmer from 'natural/lib/natural/stemmers/porter_stemmer_de.js';

const DERIVATION = /^.*(?:ung|ig|ik|isch|lich|heit|keit|end)/;

/**
 * Takes off inflections only. The stemmer cuts "-ung" from a long word and not from a short one, and the stem of
 * "Stromrechnung" must end in that of "Rechnung".
 */
export function stem(folded: string): string {
  // An umlaut is typed as "ue" or as "u". The "ue" of "Quelle", "Feuer" and "Bauer" is none.
  const word = folded.replaceAll('ß', 'ss').replace(/(?<=[ao]|(?<![qae])u)e/g, '');
  const root = stemmer.stem(word);
  return root + (DERIVATION.exec(word.slice(root.length))?.[0] ?? '');
}
