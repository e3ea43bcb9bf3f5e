/** More than this many letters say nothing new of an encoding. */
const SAMPLE_LETTERS = 2_000;
const FEWEST_LETTERS = 8;
/** These make up about half of any Russian text, and far less of what other code pages turn into. */
const COMMON_LETTERS = /[оеаинтср]/giu;
const COMMON_SHARE = 0.4;

type Bytes = () => Iterable<Uint8Array>;

export function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** The first line that is not text in this encoding, if there is one. */
export function firstUndecodable(bytes: Bytes, encoding: string): number | undefined {
  const [strict, lenient] = [new TextDecoder(encoding, { fatal: true }), new TextDecoder(encoding)];
  let line = 1;
  for (const chunk of bytes()) {
    const text = lenient.decode(chunk, { stream: true });
    // No text has a NUL in its first line, but a workbook does, and so does UTF-16 that is taken for UTF-8.
    if (line === 1 && /^[^\n]*\0/.test(text)) return 1;
    try {
      strict.decode(chunk, { stream: true });
    } catch {
      return line + breaksIn(text.slice(0, Math.max(0, text.indexOf('\ufffd'))));
    }
    line += breaksIn(text);
  }
  return lenient.decode() === '' ? undefined : line;
}

const breaksIn = (text: string): number => text.split('\n').length - 1;

/** Any bytes decode as Windows-1251, so it is believed only where they then read as Russian words. */
export function readsAsWindows1251(bytes: Bytes): boolean {
  const decoder = new TextDecoder('windows-1251');
  let [letters, common] = [0, 0];
  for (const chunk of bytes()) {
    if (chunk.includes(0)) return false;
    for (const [word] of decoder.decode(chunk).matchAll(/\p{L}+/gu)) {
      letters += word.replace(/[a-z]/gi, '').length;
      if (/^[А-ЯЁ]?[а-яё]+$/.test(word)) common += word.match(COMMON_LETTERS)?.length ?? 0;
    }
    if (letters >= SAMPLE_LETTERS) break;
  }
  return letters >= FEWEST_LETTERS && common / letters >= COMMON_SHARE;
}
