import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import type { Range } from '../../domain/pii.js';
import { unigram, type UnigramDefinition } from './unigram.js';

interface Definition {
  model: UnigramDefinition | { type?: 'WordPiece' | 'BPE' };
}

export function readJson(folder: string, file: string): unknown {
  return JSON.parse(readFileSync(join(folder, file), 'utf8'));
}

/** Loads `tokenizer.json`, or builds an older BERT model's tokenizer from `vocab.txt`. */
export function loadTokenizer(folder: string): Tokenizer {
  if (existsSync(join(folder, 'tokenizer.json')))
    return tokenizerOf(readJson(folder, 'tokenizer.json') as Definition);

  const { do_lower_case: lowercase = true } = readJson(folder, 'tokenizer_config.json') as {
    do_lower_case?: boolean;
  };
  const pieces = readFileSync(join(folder, 'vocab.txt'), 'utf8').split(/\r?\n/);
  const vocab = Object.fromEntries(pieces.map((piece, id) => [piece, id]));
  const definition = {
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: lowercase,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      type: 'WordPiece',
      vocab,
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
    },
    post_processor: {
      type: 'BertProcessing',
      cls: ['[CLS]', vocab['[CLS]']],
      sep: ['[SEP]', vocab['[SEP]']],
    },
    decoder: null,
  };
  return new Tokenizer(definition, {});
}

function tokenizerOf({ model, ...rest }: Definition): Tokenizer {
  if (model.type !== 'Unigram') return new Tokenizer({ ...rest, model }, {});
  const tokenizer = new Tokenizer(
    { ...rest, model: { ...model, vocab: model.vocab.slice(0, model.unk_id + 1) } },
    {},
  );
  Object.assign(tokenizer.model, unigram(model));
  return tokenizer;
}

/** How many characters an unknown token may have stood for. */
const LONGEST_UNKNOWN = 40;

/**
 * The tokenizer gives no offsets, so each SentencePiece token is searched for in the NFKC form of the text, in
 * order. A token that is not found, such as the start token or the unknown token, gets an empty range.
 */
export function placesOf(tokens: readonly string[], text: string): Range[] {
  const characters = Array.from(text.matchAll(/[^\s\p{M}]\p{M}*/gu)).flatMap(({ 0: written, index }) =>
    Array.from(written.normalize('NFKC').split(''), (unit) => ({
      unit,
      start: index,
      end: index + written.length,
    })),
  );
  const normal = characters.map(({ unit }) => unit).join('');
  let next = 0;
  return tokens.map((token) => {
    const piece = token.replace('▁', '');
    const found =
      piece === '' ? -1 : normal.slice(next, next + LONGEST_UNKNOWN + piece.length).indexOf(piece);
    const end = characters[next - 1]?.end ?? 0;
    if (found < 0 || /^<\/?\w+>$/.test(token)) return { start: end, end };
    next += found + piece.length;
    return { start: characters[next - piece.length]!.start, end: characters[next - 1]!.end };
  });
}
