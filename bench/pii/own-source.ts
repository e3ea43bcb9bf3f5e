import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { wordsIn } from '../../src/language/words.js';
import type { Tagger } from '../../src/models/tagger.js';
import { DEFAULT_POLICY as policy } from '../../src/policy/policy.js';
import { detect } from '../../src/vault/tokens/masking.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** How much is masked of memveil's own source and lock file. The language folders are left out, since they are lists of names and examples. */
export async function ownSourceLine(tagger: Tagger | null): Promise<string> {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !/^language[\\/]\w+[\\/]/.test(name))
    .map((name) => join('src', name));
  const texts = [...sources, 'package-lock.json'].map((file) => readFileSync(join(ROOT, file), 'utf8'));
  const found = await detect(texts, { policy, tagger });
  const masked = texts.flatMap((text, i) =>
    found[i]!.flatMap(({ start, end }) => wordsIn(text.slice(start, end))),
  );
  const words = texts.reduce((sum, text) => sum + wordsIn(text).length, 0);
  return `Of ${words} words in memveil's own source and lock file, ${((1000 * masked.length) / words).toFixed(2)} in a thousand are masked.\n`;
}
